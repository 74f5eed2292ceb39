package amd64

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A table spells each operation as lines of Go assembly, with these in braces:
//
//	d a b c e   the instruction's result and its arguments; d is written only after the rest are read
//	t u v       temporary vectors
//	?           after any of those: it may be in memory, or if it is a scalar, a constant
//	#           after any of those: it is a constant, and this is its number
//	.x .y       after any of those: its low 128 or 256 bits
//	imm         Imm itself
//	bytes       as many words as that, from the pointer a
//	field       where in the tile its Field is
//	slice       where among the tile's buffers number Imm is
//	spare1 …2   vector registers 14 and 15
//	target      the target's name
//	label       the instruction's label
//
// A line may give forms that do the same, between bars; the one that needs the fewest
// loads is used. A row may give several spellings, between lines that say "or"; the
// first is used whose operands are there, and are constants where it says so.
//
// AX, CX and DX are free for any row, but a scalar that must be in a register may be loaded into CX or DX.
type table map[vector.Op]string

// A spelling is one way to write an operation.
type spelling struct {
	lines []line
	temps int
}

// A line is one machine instruction or label, in each of its forms.
type line [][]piece

// A piece is some text and the hole that follows it.
type piece struct {
	text     string
	hole     string // empty at the end of the line
	register bool   // the hole is for an operand
	memory   bool
	number   bool
	written  bool
	view     byte // X or Y, or 0 for the whole register
}

var holePattern = regexp.MustCompile(`\{(\w+)([?#]?)(?:\.([xy]))?\}`)

// parse reads tables that have no row in common.
func parse(tables ...table) map[vector.Op][]spelling {
	parsed := map[vector.Op][]spelling{}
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

func parseSpellings(text string) []spelling {
	all := []spelling{{}}
	for source := range strings.Lines(text) {
		switch source = strings.TrimSpace(source); source {
		case "":
		case "or":
			all = append(all, spelling{})
		default:
			var l line
			for form := range strings.SplitSeq(source, " | ") {
				l = append(l, parseForm(form))
			}
			s := &all[len(all)-1]
			s.lines = append(s.lines, l)
			for _, p := range l[0] {
				s.temps = max(s.temps, slices.Index([]string{"t", "u", "v"}, p.hole)+1)
			}
		}
	}
	return all
}

func parseForm(form string) (pieces []piece) {
	if !strings.HasSuffix(form, ":") {
		form = "\t" + form
	}
	for {
		at := holePattern.FindStringIndex(form)
		if at == nil {
			return append(pieces, piece{text: form + "\n"})
		}
		match := holePattern.FindStringSubmatch(form)
		p := piece{text: form[:at[0]], hole: match[1], memory: match[2] == "?", number: match[2] == "#", register: len(match[1]) == 1}
		if match[3] != "" {
			p.view = strings.ToUpper(match[3])[0]
		}
		form = form[at[1]:]
		p.written = form == "" && strings.Contains("dtuv", p.hole)
		pieces = append(pieces, p)
	}
}
