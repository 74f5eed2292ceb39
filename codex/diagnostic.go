package codex

import (
	"fmt"

	"github.com/codexgen/codexgen/internal/diag"
)

// A Diagnostic is one fault or warning, from any stage.
type Diagnostic struct {
	Span    Span
	Warning bool
	Message string
	Fix     string // the likely remedy, if there is one
	Edits   []Edit // together they carry out Fix, if it is exact
	Notes   []Note
}

// An Edit puts Text in place of what stands at Span. An empty span inserts.
type Edit struct {
	Span Span
	Text string
}

// A Note points at a second place that explains a Diagnostic.
type Note struct {
	Span    Span
	Message string
}

// A Span is a stretch of a chapter or a plan. It is zero for a fault that has no place, such as a missing file.
//
// Lines and columns count from 1, and the end is just past the stretch.
// A column counts characters, with accents composed (NFC) and no byte order mark.
type Span struct {
	Path               string
	Line, Column       int
	EndLine, EndColumn int
}

// String returns path:line:column, or "-" for the zero Span.
func (s Span) String() string {
	if s == (Span{}) {
		return "-"
	}
	return fmt.Sprintf("%s:%d:%d", s.Path, s.Line, s.Column)
}

// Diagnostics returns, in source order, what an error or a warning from any stage holds, even if it has been wrapped.
// Any other error becomes one fault with no place, and nil gives none.
func Diagnostics(err error) []Diagnostic {
	var list diag.List
	list.Add(err)
	var all []Diagnostic
	for _, d := range list.Sorted() {
		public := Diagnostic{Span: Span(d.Pos.Extent()), Warning: d.Warning, Message: d.Message, Fix: d.Fix}
		for _, edit := range d.Edits {
			public.Edits = append(public.Edits, Edit{Span(edit.Pos.Extent()), edit.Text})
		}
		for _, note := range d.Notes {
			public.Notes = append(public.Notes, Note{Span(note.Pos.Extent()), note.Message})
		}
		all = append(all, public)
	}
	return all
}

// Warnings returns, in source order, what is valid in the program's chapters but likely a mistake.
func (p *Program) Warnings() []Diagnostic {
	var warnings diag.List
	for _, chapter := range p.Chapters {
		warnings = append(warnings, chapter.Warnings...)
	}
	return Diagnostics(warnings)
}
