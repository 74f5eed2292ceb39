package syntax

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

// A Stray is a line of prose inside a declaration that has the shape of code.
// It reads as code if its names mean something, which only the checker knows.
type Stray struct {
	Pos    diag.Pos
	Within diag.Pos // the declaration
	Indent string   // what it lacks to stand below the line of code before it
	Names  []string // those that the declaration does not have, if they matter
	Words  []string // all of it, if it is nothing but names, as a label is
}

// An aside is a line of prose below the start of a declaration.
type aside struct {
	text        string
	pos         diag.Pos
	number      int
	indentAbove int // of the line of code before it
	next        int // the first token of the declaration that comes after it
}

// strays returns the asides of d that may be meant as part of it.
func (r *reader) strays(d draft) (found []Stray) {
	var names map[string]bool
	for _, a := range d.asides {
		above, trails := d.tokens[a.next-1], a.next == len(d.tokens)
		if trails && a.number != above.Pos.Line+1 {
			break
		}
		line, fault := r.scanLine(nil, a.text, int(a.pos.Start), a.number)
		if fault != nil || !mayBeCode(line) || trails && d.fault == nil && line[0].Type != operator && line[0].Value != "is" {
			continue
		}
		if names == nil {
			names = map[string]bool{}
			for _, t := range d.tokens {
				names[t.Value] = true
			}
		}
		stray := Stray{Pos: a.pos, Within: r.Over(Span{d.tokens}), Indent: strings.Repeat(" ", max(a.indentAbove, 4)-1)}
		label := trails || d.tokens[a.next].Value != "end" || len(line) > 1
		for i, t := range line {
			isName := t.Type == name || t.Type == capital
			if label = label && isName; isName && !names[t.Value] && (i == 0 || line[i-1].Value != ".") {
				stray.Names = append(stray.Names, t.Value)
			}
		}
		if label {
			stray.Words = strings.Fields(a.text)
		} else if binds(line) {
			stray.Names = nil
		}
		found = append(found, stray)
	}
	return found
}

// mayBeCode rules out sentences, headings and rules by their tokens.
func mayBeCode(line []Token) bool {
	last := line[len(line)-1].Value
	return last != "." && last != ":" && slices.ContainsFunc(line, startsAtom) &&
		!slices.ContainsFunc(line, isSeldomKeyword) && (has(line, "->") || !has(line, "is")) &&
		(len(line) == 1 || line[0].Type != operator || line[1].Type != operator || line[1].Pos.Offset > line[0].Pos.Offset+len(line[0].Value))
}

// binds reports whether a line brings in names of its own, as no sentence seems to.
func binds(line []Token) bool {
	at := func(i int, text string) bool { return i < len(line) && line[i].Value == text }
	return at(1, "<-") || at(0, "is") || at(0, "let") && at(2, "=") || at(1, "let") && at(3, "=") || has(line, `\`)
}

func has(tokens []Token, text string) bool {
	return slices.ContainsFunc(tokens, func(t Token) bool { return t.Value == text })
}
