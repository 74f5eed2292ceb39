package emitwgsl

import "strings"

// A printer writes indented lines, each given in pieces.
type printer struct {
	text   strings.Builder
	indent int
}

// line writes a line of code, as several if it is long.
func (p *printer) line(pieces ...string) {
	for _, line := range wrap(strings.Repeat(step, p.indent), strings.Join(pieces, "")) {
		p.text.WriteString(line)
		p.text.WriteByte('\n')
	}
}

func (p *printer) blank() { p.text.WriteByte('\n') }

// open starts a block with the given heading.
func (p *printer) open(heading string) {
	p.line(heading, " {")
	p.indent++
}

// reopen ends a block and starts another on the same line.
func (p *printer) reopen(heading string) {
	p.indent--
	p.open("} " + heading)
}

func (p *printer) close() {
	p.indent--
	p.line("}")
}

func commas(items []string) string { return strings.Join(items, ", ") }
