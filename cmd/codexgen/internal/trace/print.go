package trace

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// A printer turns a log into lines: a position, and then what happened there, indented by its depth of calls.
type printer struct {
	*log
	lines  []line
	places map[diag.Pos]string // finding one takes a pass over its file
	width  int                 // of the longest
}

type line struct {
	place string
	depth int
	text  string
}

func (l *log) print(w io.Writer) error {
	p := &printer{log: l, places: map[diag.Pos]string{{}: ""}}
	switch {
	case l.within == "":
		p.events(l.root.events, 0)
	case len(l.held.items) == 0:
		return diag.Errorf(diag.Pos{}, "this thread makes no call of %s", l.within).DidYouMean(l.within, maps.Keys(l.entered))
	default:
		each(p, l.held, "call", 0, func(c *call, _ int) { p.call(c, 0) })
	}
	var out bytes.Buffer
	for _, line := range p.lines {
		fmt.Fprintf(&out, "%-*s  %s%s\n", p.width, line.place, strings.Repeat("  ", line.depth), line.text)
	}
	_, err := out.WriteTo(w)
	return err
}

func (p *printer) line(pos diag.Pos, depth int, text string) {
	place, known := p.places[pos]
	if !known {
		place = pos.String()
		p.places[pos], p.width = place, max(p.width, utf8.RuneCountInString(place))
	}
	p.lines = append(p.lines, line{place, depth, text})
}

// each shows the items of a fold with their numbers, counting from 1, and says how many it has left out.
func each[T any](p *printer, f fold[T], noun string, depth int, show func(item T, number int)) {
	number := 0
	for i, item := range f.items {
		if i == p.turns && f.dropped > 0 {
			if number += f.dropped; f.dropped > 1 {
				noun += "s"
			}
			p.line(diag.Pos{}, depth, fmt.Sprintf("… %d more %s", f.dropped, noun))
		}
		number++
		show(item, number)
	}
}

func (p *printer) call(c *call, depth int) {
	each(p, c.turns, "turn", depth, func(t *turn, number int) {
		if enter := t.events[0]; number == 1 {
			p.line(c.pos, depth, enter.spell())
		} else {
			p.line(enter.watch.Pos, depth, fmt.Sprintf("turn %d: %s", number, enter.spell()))
		}
		p.events(t.events[1:], depth+1)
	})
}

func (p *printer) events(events []event, depth int) {
	for _, e := range events {
		switch {
		case e.watch != nil:
			p.line(e.watch.Pos, depth, e.spell())
		case e.instr != nil:
			p.line(e.instr.Pos, depth, p.spellAccess(e))
		case p.within != "" || e.call.isBare():
			p.line(e.call.pos, depth, e.call.summary())
		default:
			p.call(e.call, depth)
		}
	}
}

// isBare reports whether c did nothing to show but give its result.
func (c *call) isBare() bool {
	events := c.turns.items[0].events
	return len(c.turns.items) == 1 && len(events) == 2 && events[1].isResult()
}

// summary spells a call and its result on one line.
func (c *call) summary() string {
	text, last := c.turns.items[0].events[0].spell(), c.turns.items[len(c.turns.items)-1].events
	if end := last[len(last)-1]; end.isResult() {
		text += " " + end.spell()
	}
	return text
}

func (e event) isResult() bool { return e.watch != nil && e.watch.Kind == ir.WatchResult }

func (p *printer) spellAccess(e event) string {
	if e.instr.Kind == eval.Barrier {
		return "sync-threads"
	}
	in, buffer, verb := e.instr, p.buffers[e.instr.To], "load"
	if in.Kind == eval.Store {
		verb = "store"
	}
	if in.Kind == eval.Atomic {
		verb = "atomic " + in.Atomic.String()
	}
	if in.Unit != ir.Word {
		verb += " " + in.Unit.String()
	}
	value := spellUnit(in, buffer, e.values[1])
	if e.outside {
		value += fmt.Sprintf(", outside its %d words", len(p.memory.buffers[in.To]))
	} else if in.Kind == eval.Atomic {
		value += ", and then " + spellUnit(in, buffer, e.values[2])
	}
	return fmt.Sprintf("%s %s[%d] = %s", verb, buffer.Name, e.values[0].Int(), value)
}

// spellUnit spells what an access loads or stores.
func spellUnit(in *eval.Instr, of *ir.Buffer, value ir.Value) string {
	switch word := int32(value); {
	case in.Unit == ir.Half:
		return fmt.Sprintf("%d (#%04[1]X)", uint16(value))
	case in.Unit == ir.Double && in.Kind == eval.Atomic:
		return fmt.Sprint(value.Int())
	case in.Unit == ir.Double:
		return literal(ir.F64, value)
	case of.Floats:
		return literal(ir.F32, ir.Value(uint32(word)))
	case word != int32(int16(word)): // It may well be a colour.
		return fmt.Sprintf("%d (#%06X)", word, uint32(word))
	default:
		return fmt.Sprint(word)
	}
}

// spell returns the text of a watch.
func (e event) spell() string {
	var text strings.Builder
	values := e.values
	var write func(ir.Form)
	write = func(form ir.Form) {
		text.WriteString(form.Text)
		if form.Scalar != nil {
			value := values[0]
			if values = values[1:]; form.Choice {
				write(form.Parts[value])
				return
			}
			text.WriteString(literal(form.Scalar.ResultType(), value))
		}
		for _, part := range form.Parts {
			write(part)
		}
	}
	write(e.watch.Form)
	return text.String()
}

func literal(t ir.Type, v ir.Value) string {
	switch {
	case t != ir.Bool:
		return ir.Literal{Type: t, Value: v}.String()
	case v.Bool():
		return "True"
	}
	return "False"
}
