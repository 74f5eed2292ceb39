package emitwgsl

import "strings"

// A printer writes indented lines, each given in pieces.
type printer struct {
	text   strings.Builder
	indent int
}

func (p *printer) line(pieces ...string) {
	for range p.indent {
		p.text.WriteString("  ")
	}
	for _, piece := range pieces {
		p.text.WriteString(piece)
	}
	p.text.WriteByte('\n')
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
