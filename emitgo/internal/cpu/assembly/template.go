package assembly

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A Table spells each operation as lines of Go assembly, with these in braces:
//
//	d a b c e   the instruction's result and its arguments; d is written only after the rest are read
//	t u v       temporary vectors
//	?           after any of those: it may be in memory, or a constant, as the processor's package defines
//	#           after any of those: it is a constant, and this is its number
//	.letter     after any of those: a view of its register, which the processor's package defines
//	imm         Imm itself
//	bytes       as many words as that, from the pointer a
//	field       where in the tile its Field is
//	slice       where among the tile's buffers number Imm is
//	target      the target's name
//	label       the name of the instruction's label
//
// A line writes its last operand, if that is d or a temporary. It may give forms that do the same, between
// bars. A row may give several spellings, between lines that say "or"; the first is used whose
// operands are there, and are constants where it says so. Lines before one that says "then" only set
// free registers that the rest leave alone, so they are left out after an instruction that had the same.
type Table map[vector.Op]string

// A Spelling is one way to write an operation.
type Spelling struct {
	Lines []Line
	Temps int

	setup     int // how many of the lines come before "then"
	setupText string
}

// A Line is one machine instruction or label, in each of its forms.
type Line [][]Piece

// A Piece is some text and the hole that follows it.
type Piece struct {
	Text     string
	Hole     string // empty at the end of the line
	Register bool   // the hole is for an operand
	Memory   bool
	Number   bool
	Written  bool
	View     byte // a capital letter, or 0 for the whole register
}

// Argument returns which of an instruction's arguments p names, or -1.
func (p *Piece) Argument() int {
	if !p.Register {
		return -1
	}
	return strings.IndexByte("abce", p.Hole[0])
}

var holePattern = regexp.MustCompile(`\{(\w+)([?#]?)(?:\.([a-z]))?\}`)

// Parse reads tables that have no row in common.
func Parse(tables ...Table) map[vector.Op][]Spelling {
	parsed := map[vector.Op][]Spelling{}
	for _, t := range tables {
		for op, text := range t {
			if parsed[op] != nil {
				panic("two tables spell " + op.String())
			}
			parsed[op] = parseSpellings(text)
		}
	}
	return parsed
}

// Lines reads text that has one spelling.
func Lines(text string) []Line { return parseSpellings(text)[0].Lines }

func parseSpellings(text string) []Spelling {
	all := []Spelling{{}}
	for source := range strings.Lines(text) {
		switch source = strings.TrimSpace(source); source {
		case "":
		case "or":
			all = append(all, Spelling{})
		case "then":
			s := &all[len(all)-1]
			s.setup, s.setupText = len(s.Lines), fmt.Sprint(s.Lines)
		default:
			var l Line
			for form := range strings.SplitSeq(source, " | ") {
				l = append(l, parseForm(form))
			}
			s := &all[len(all)-1]
			s.Lines = append(s.Lines, l)
			for _, p := range l[0] {
				s.Temps = max(s.Temps, slices.Index([]string{"t", "u", "v"}, p.Hole)+1)
			}
		}
	}
	return all
}

func parseForm(form string) (pieces []Piece) {
	if !strings.HasSuffix(form, ":") {
		form = "\t" + form
	}
	for {
		at := holePattern.FindStringIndex(form)
		if at == nil {
			return append(pieces, Piece{Text: form + "\n"})
		}
		match := holePattern.FindStringSubmatch(form)
		p := Piece{Text: form[:at[0]], Hole: match[1], Memory: match[2] == "?", Number: match[2] == "#", Register: len(match[1]) == 1}
		if match[3] != "" {
			p.View = strings.ToUpper(match[3])[0]
		}
		form = form[at[1]:]
		p.Written = (form == "" || form == ")") && strings.Contains("dtuv", p.Hole)
		pieces = append(pieces, p)
	}
}
