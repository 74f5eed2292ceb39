package amd64

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A table spells each operation as lines of Go assembly, with these in braces:
//
//	d a b c     the instruction's registers; d is written only after the rest are read
//	t u v k     temporaries, the last of them a mask
//	=5 k=5      a constant in each lane, and a constant mask
//	?           after any of those: it may be in memory
//	.x .y       after any of those: its low 128 or 256 bits
//	imm word    Imm itself, and the host's word of that number
//	base len    where buffer Imm starts, and its length
//	shared      where the workgroup's memory starts
//	lanes       how many there are
//	spare1 …2   vector registers 14 and 15
//	target      the target's name
//	ctr at      the counter, and scratch word Imm
//	label       the instruction's label
//	slow done   labels of its own; the lines from {slow}: on go out of the way
//
// A line may give forms that do the same, between bars. The one that needs the
// fewest loads is used. AX, CX and DX are free for any line.
type table map[vector.Op]string

// A line is one machine instruction or label, in each of its forms.
type line struct {
	forms [][]piece
	cold  bool
}

// A piece is some text and the hole that follows it.
type piece struct {
	text     string
	hole     string // empty at the end of the line
	constant *vector.Register
	register bool // the hole is for a register
	memory   bool // which may be in memory
	written  bool
	view     byte // X or Y, or 0 for the whole register
}

var holePattern = regexp.MustCompile(`\{(?:(k?)=(-?\w+)|(\w+))(\?)?(?:\.([xy]))?\}`)

// parse reads the tables in turn, a later one overriding an earlier.
func parse(tables ...table) map[vector.Op][]line {
	parsed := map[vector.Op][]line{}
	for _, t := range tables {
		for op, text := range t {
			parsed[op] = parseLines(text)
		}
	}
	return parsed
}

func parseLines(text string) (lines []line) {
	cold := false
	for source := range strings.Lines(text) {
		if source = strings.TrimSpace(source); source == "" {
			continue
		}
		cold = cold || source == "{slow}:"
		l := line{cold: cold}
		for form := range strings.SplitSeq(source, " | ") {
			l.forms = append(l.forms, parseForm(form))
		}
		lines = append(lines, l)
	}
	return lines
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
		p := piece{text: form[:at[0]], hole: match[3], memory: match[4] != "", register: len(match[3]) <= 1}
		if bits, err := strconv.ParseInt(match[2], 0, 64); err == nil {
			p.hole, p.constant = "=", &vector.Register{Mask: match[1] != "", Const: true, Bits: uint32(bits)}
		}
		if match[5] != "" {
			p.view = strings.ToUpper(match[5])[0]
		}
		form = form[at[1]:]
		p.written = form == "" && strings.Contains("dtuvk", p.hole)
		pieces = append(pieces, p)
	}
}
