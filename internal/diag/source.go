package diag

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// A File is a source text and the path that messages call it by.
type File struct {
	Path string
	Text string
}

// Decode returns the text in r as UTF-8 with its accents composed, however an editor saved it.
func Decode(r io.Reader) io.Reader {
	return norm.NFC.Reader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
}

// Span returns the position of the bytes from start up to end.
func (f *File) Span(start, end int) Pos { return Pos{f, int32(start), int32(end)} }

// A Pos is a span of bytes in a file. The zero Pos is nowhere.
type Pos struct {
	File       *File
	Start, End int32
}

// To returns the span from the start of p to the end of last.
func (p Pos) To(last Pos) Pos { return Pos{p.File, p.Start, last.End} }

// Line returns the line on which p starts, counting from 1.
func (p Pos) Line() int { return strings.Count(p.File.Text[:p.Start], "\n") + 1 }

// Column returns the column in which p starts, counting characters from 1.
func (p Pos) Column() int { return utf8.RuneCountInString(p.File.Text[p.lineStart():p.Start]) + 1 }

// String returns file:line:column.
func (p Pos) String() string {
	if p.File == nil {
		return "-"
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Path, p.Line(), p.Column())
}

func (p Pos) path() string {
	if p.File == nil {
		return ""
	}
	return p.File.Path
}

func (p Pos) lineStart() int { return strings.LastIndexByte(p.File.Text[:p.Start], '\n') + 1 }
