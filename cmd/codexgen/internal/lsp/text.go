package lsp

import (
	"io"
	"sort"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// maxRead is how much of a file is read. It is more than a chapter or a plan may have.
const maxRead = 32 << 20

// read returns a file as an editor has it, or "" if it cannot be read.
func (v *view) read(path string) string {
	if doc := v.open[v.uriOf(path)]; doc != nil {
		return doc.text
	}
	file, err := v.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close() //nolint:errcheck // It was only read.
	data, _ := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxRead))
	return string(data)
}

// A text is a file in two forms. The editor counts lines and UTF-16 units in the raw one,
// and the stages count bytes in the composed one, which diag.Decode gives.
type text struct {
	raw, composed string
	lines         []int   // where each starts in raw
	shifts        []shift // in order

	// The last position that was found, from which a later one on its line is counted.
	lastOffset int
	last       protocol.Position
}

// A shift is a place in both forms, just after a character whose length differs between them.
type shift struct{ raw, composed int }

func newText(raw string) *text {
	body := strings.TrimPrefix(raw, "\uFEFF")
	t := &text{raw: raw, composed: norm.NFC.String(body), lines: []int{0}, shifts: []shift{{raw: len(raw) - len(body)}}}
	for i := range len(raw) {
		if raw[i] == '\n' || raw[i] == '\r' && !strings.HasPrefix(raw[i+1:], "\n") {
			t.lines = append(t.lines, i+1)
		}
	}
	var segments norm.Iter
	segments.InitString(norm.NFC, body)
	for at := t.shifts[0]; t.composed != body && !segments.Done(); {
		size := len(segments.Next())
		end := t.shifts[0].raw + segments.Pos()
		differs := end-at.raw != size
		if at = (shift{end, at.composed + size}); differs {
			t.shifts = append(t.shifts, at)
		}
	}
	return t
}

// rawOffset returns where an offset of the composed text is in the raw one.
func (t *text) rawOffset(offset int32) int {
	s := t.shifts[sort.Search(len(t.shifts), func(i int) bool { return t.shifts[i].composed > int(offset) })-1]
	return min(s.raw+int(offset)-s.composed, len(t.raw))
}

// position returns where the editor has an offset of the composed text.
func (t *text) position(offset int32) protocol.Position {
	raw := t.rawOffset(offset)
	if line := sort.SearchInts(t.lines, raw+1) - 1; line != int(t.last.Line) || raw < t.lastOffset {
		t.lastOffset, t.last = t.lines[line], protocol.Position{Line: uint32(line)}
	}
	for _, r := range t.raw[t.lastOffset:raw] {
		t.last.Character += uint32(utf16.RuneLen(r))
	}
	t.lastOffset = raw
	return t.last
}

// offset is the inverse of position. What lies past the end of a line or of the text is at that end.
func (t *text) offset(p protocol.Position) int32 {
	raw := len(t.raw)
	if int(p.Line) < len(t.lines) {
		start, units := t.lines[p.Line], uint32(0)
		for i, r := range t.raw[start:] {
			if units += uint32(utf16.RuneLen(r)); units > p.Character || r == '\r' || r == '\n' {
				raw = start + i
				break
			}
		}
	}
	next := sort.Search(len(t.shifts), func(i int) bool { return t.shifts[i].raw > raw })
	if next == 0 {
		return 0
	}
	offset := t.shifts[next-1].composed + raw - t.shifts[next-1].raw
	if next < len(t.shifts) { // It may be between a letter and its accent.
		offset = min(offset, t.shifts[next].composed)
	}
	return int32(offset)
}
