// Package sjon writes the documents that pngine compiles: lists of forms such
// as (buffer :name heat :size 256 :usage [storage]).
package sjon

import (
	"fmt"
	"slices"
	"strings"
)

// rowLength is how many items of a vector stand on a line.
const rowLength = 16

// A Form is a head with keys and children. Each method adds to it and returns it.
type Form struct {
	comment  string
	head     string // with its keys
	children []*Form
}

// New returns a form with no keys or children.
func New(head string) *Form { return &Form{head: head} }

// Set adds a key whose value is a number, an ASCII symbol or a [Vector].
func (f *Form) Set(key string, value any) *Form {
	f.head += fmt.Sprintf(" :%s %v", key, value)
	return f
}

// SetText adds a key whose value is a raw string. The format has no escapes
// there, so text must end in a newline and never hold three quotes in a row.
func (f *Form) SetText(key, text string) *Form {
	return f.Set(key, `"""`+"\n"+text+`"""`)
}

// Add adds children, which are written each on a line of its own.
func (f *Form) Add(children ...*Form) *Form {
	f.children = append(f.children, children...)
	return f
}

// Comment puts one line of comment above the form.
func (f *Form) Comment(format string, args ...any) *Form {
	f.comment = fmt.Sprintf(format, args...)
	return f
}

// Vector spells a list of numbers or symbols.
func Vector[T any](items ...T) string {
	var rows []string
	for row := range slices.Chunk(items, rowLength) {
		rows = append(rows, strings.Trim(fmt.Sprint(row), "[]"))
	}
	return "[" + strings.Join(rows, "\n  ") + "]"
}

// Document returns a file that holds a one-line comment and then the forms.
func Document(comment string, forms ...*Form) []byte {
	var b strings.Builder
	b.WriteString("; " + comment + "\n")
	for _, f := range forms {
		f.write(&b, "\n")
		b.WriteString("\n")
	}
	return []byte(b.String())
}

func (f *Form) write(b *strings.Builder, margin string) {
	if f.comment != "" {
		b.WriteString(margin + "; " + f.comment)
	}
	b.WriteString(margin + "(" + f.head)
	for _, child := range f.children {
		child.write(b, margin+"  ")
	}
	b.WriteString(")")
}
