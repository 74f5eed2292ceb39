// Package check resolves the names of parsed chapters, checks their types, effects and patterns,
// and builds the typed tree.
//
// It works in rounds over all the chapters, so neither the order of definitions nor a cycle of
// cites matters: names, then types, then signatures, then the bodies that have no signature.
// By then all that a body can see is fixed, and the other bodies are checked in parallel.
package check

import (
	"slices"
	"sync"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A Chapter is a parsed file and what checking finds out about it.
type Chapter struct {
	*syntax.File
	Typed *typed.Chapter
	Cites []Cite // set by the caller, before Chapters

	library   *Library
	values    map[string]*symbol
	types     map[string]*symbol
	defs      []*symbol
	typeDecls []*symbol
	visible   []*Chapter          // all that it cites, however indirectly
	preferred map[string]*Chapter // by the name lists of its cites
	used      []*Chapter          // those in which it found a name
	mentions  []mention
}

// A Cite is a cite and its chapter, which is nil if it was not found.
type Cite struct {
	*syntax.Cite
	Chapter *Chapter
}

// A Library is the built-in chapters.
type Library struct {
	Prelude *Chapter            // visible without a cite
	Gpu     map[string]*Chapter // by title
	Wide    bool                // they are those for 64 bits
}

// NewChapter returns a chapter that is yet to be checked.
func NewChapter(file *syntax.File) *Chapter {
	return &Chapter{
		File:      file,
		Typed:     &typed.Chapter{Title: file.Title, Pos: file.TitlePos, Prose: file.Prose},
		values:    map[string]*symbol{},
		types:     map[string]*symbol{},
		preferred: map[string]*Chapter{},
	}
}

// Chapters checks chapters that cite only each other and the library, adding to their Diagnostics.
func Chapters(chapters []*Chapter, library *Library) {
	for _, round := range []func(*Chapter){
		func(ch *Chapter) { ch.library = library },
		(*Chapter).declareNames, (*Chapter).followCites, (*Chapter).defineTypes,
		(*Chapter).finishTypes, (*Chapter).markRecursiveTypes, (*Chapter).defineSignatures,
	} {
		for _, ch := range chapters {
			ch.Diagnostics.Guard(ch.TitlePos, func() { round(ch) })
		}
	}
	inferUnsigned(chapters)
	var group sync.WaitGroup
	for _, ch := range chapters {
		group.Go(ch.checkSigned)
	}
	group.Wait()
}

// inferUnsigned gives each definition without a signature the one type that its body and its
// uses in other such bodies imply, in source order.
func inferUnsigned(chapters []*Chapter) {
	var bodies []*body
	for _, ch := range chapters {
		for _, sym := range ch.defs {
			if sym.signature == nil {
				ch.Diagnostics.Guard(sym.pos, func() { bodies = append(bodies, ch.checkBody(sym)) })
			}
		}
	}
	for _, b := range bodies {
		b.Diagnostics.Guard(b.sym.pos, func() {
			b.finish()
			b.sym.typ = &unknown{is: settle(b.sym.typ, false)} // so that it is not taken for a written type
		})
	}
}

func (ch *Chapter) checkSigned() {
	defer ch.Diagnostics.Recover(ch.TitlePos)
	for _, sym := range ch.defs {
		if sym.signature != nil {
			ch.Diagnostics.Guard(sym.pos, func() { ch.checkBody(sym).finish() })
		}
	}
	for _, used := range ch.used {
		if used != ch && !used.Typed.Builtin {
			ch.Typed.Uses = append(ch.Typed.Uses, used.Typed)
		}
	}
	ch.warnOfStrays()
	for _, d := range ch.Diagnostics.Sorted() {
		if d.Warning {
			ch.Typed.Warnings = append(ch.Typed.Warnings, d)
		}
	}
}

// Faults returns the faults of ch and of the chapters whose names it uses, however indirectly.
// A chapter that is cited but not used can do no harm.
func (ch *Chapter) Faults() diag.List {
	var faults diag.List
	for _, used := range reach(ch, func(ch *Chapter) []*Chapter { return ch.used }) {
		faults = append(faults, used.Diagnostics...)
	}
	return slices.DeleteFunc(faults, func(d *diag.Diagnostic) bool { return d.Warning })
}

// reach returns start and all that can be reached from it through next, each once.
func reach[T comparable](start T, next func(T) []T) []T {
	found, seen := []T{start}, map[T]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, item := range next(found[i]) {
			if !seen[item] {
				found, seen[item] = append(found, item), true
			}
		}
	}
	return found
}

func (ch *Chapter) errorf(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	return ch.Diagnostics.Errorf(pos, format, args...)
}
