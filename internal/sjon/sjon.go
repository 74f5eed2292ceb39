// Package sjon writes the documents that pngine compiles: lists of forms such
// as (buffer :name heat :size 256 :usage [storage]).
package sjon

import (
	"fmt"
	"strings"
)

// A Form is a head with keys and children. Each method adds to it and returns it.
type Form struct {
	head     string // with its keys
	children []*Form
}

// New returns a form with no keys or children.
func New(head string) *Form { return &Form{head: head} }

// Set adds a key whose value is a number or an ASCII symbol.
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
	b.WriteString(margin + "(" + f.head)
	for _, child := range f.children {
		child.write(b, margin+"  ")
	}
	b.WriteString(")")
}
