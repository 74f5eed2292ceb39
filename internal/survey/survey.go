// Package survey says what each word of a chapter or a plan means, for an editor.
//
// The stages that resolve names fill it in, as go/types does its Info, and also for text that has faults.
// Each survey has objects of its own. Two surveys mean the same thing by two objects that have one place.
package survey

import (
	"cmp"
	"iter"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A Kind is what a word or an object is.
type Kind uint8

// The kinds. Those from Chapter on are names.
const (
	Punctuation Kind = iota
	Prose
	Keyword
	Operator
	Number
	Text
	Section

	Chapter
	Unknown
	Function
	Constant
	Parameter
	Local
	Type
	TypeParameter
	Effect
	Constructor
	Field
	Demo
	Buffer
)

// A File is a chapter or a plan.
type File struct {
	Source *diag.File
	Root   *Object // the chapter, or what holds the plan's demos
	Words  []*Word // in order. A plan has only its names.
}

// A Word is a token, a title, or a line of prose.
type Word struct {
	Pos      diag.Pos
	Kind     Kind
	Object   *Object // what it names, if that is known
	Declares bool

	// Choices, if not nil, lists what could be named in its place. Of two with one name, the first hides the second.
	Choices func() []Choice
}

// A Choice is an object that a word could name.
type Choice struct {
	*Object
	NeedsCite bool // of its Home, which is built in
}

// An Object is something that has a name.
type Object struct {
	Name   string
	Kind   Kind
	Pos    diag.Pos // of the name; zero for what the language itself declares, such as Integer
	Extent diag.Pos // of the whole declaration, if it is among the Parts of another
	Home   *Object  // the Root of its file

	Type        string // of a value
	Declaration string // how it is declared, without its body
	Prose       string
	Refusal     string // why it has no translation
	Builtin     bool

	Parts  []*Object  // what is declared inside it, but for parameters and locals
	Params []*Object  // of a definition
	Def    *typed.Def // a definition, if neither it nor anything that it names has a fault
}

// Text returns the word as it is written.
func (w *Word) Text() string { return w.Pos.File.Text[w.Pos.Start:w.Pos.End] }

// Name makes w a use of o, which may be nil.
func (w *Word) Name(o *Object) {
	if o != nil {
		w.Object, w.Kind = o, o.Kind
	}
}

// Declare makes w a declaration of o.
func (w *Word) Declare(o *Object) { w.Object, w.Kind, w.Declares = o, o.Kind, true }

// NameAt returns the name that holds the offset or ends at it, or nil.
func (f *File) NameAt(offset int32) *Word {
	i, _ := slices.BinarySearchFunc(f.Words, offset, func(w *Word, offset int32) int { return cmp.Compare(w.Pos.End, offset) })
	for _, w := range f.Words[i:min(i+2, len(f.Words))] {
		if w.Kind >= Chapter && w.Pos.Start <= offset {
			return w
		}
	}
	return nil
}

// Within yields the Parts of o, each followed by its own.
func (o *Object) Within() iter.Seq[*Object] {
	return func(yield func(*Object) bool) { o.within(yield) }
}

func (o *Object) within(yield func(*Object) bool) bool {
	return !slices.ContainsFunc(o.Parts, func(part *Object) bool { return !yield(part) || !part.within(yield) })
}

// Choices returns the objects as choices that need no cite.
func Choices(objects []*Object) []Choice {
	choices := make([]Choice, len(objects))
	for i, o := range objects {
		choices[i].Object = o
	}
	return choices
}
