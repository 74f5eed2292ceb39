package scalar

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
)

// maxUnpolled is the most work that a loop of bounded length may do with no chance to pause.
const maxUnpolled = 1 << 18

func turnOf(counter *graph.Node) string {
	if counter.Name != "" {
		return counter.Name
	}
	return "turn" + strconv.Itoa(counter.Depth())
}

// loop writes a loop that takes at most so many turns. Each turn counts its work,
// unless the loop is short enough to be counted by the one around it.
func (p *printer) loop(head string, most float64, body func()) {
	outer, owed := p.work, p.owes
	p.work, p.owes = 1, false
	p.block(head, func() {
		body()
		if total := float64(p.work) * most; total <= maxUnpolled && !p.owes {
			outer += int(total)
			return
		}
		p.block(fmt.Sprintf("if budget -= %d; budget < 0", roundWork(p.work)), func() {
			p.block("if budget = t.rest(); budget < 0", func() { p.line("return") })
		})
	})
	p.work, p.owes = outer, owed
}

// roundWork gives a round figure, which outlasts small edits.
func roundWork(work int) int { return 1 << (bits.Len(uint(work)) - 1) }

func mostTurns(counter *graph.Node) float64 {
	if counter == nil {
		return maxUnpolled + 1
	}
	return counter.Range.Hi + 1
}

func (p *printer) sweep(s *schedule.Sweep) {
	counter := s.Counter
	switch {
	case counter.Name == "":
		p.counted(counter, func() { p.stmts(s.Body) })
	case counter.Range.Hi == 0 && s.Fills == nil && s.Limit == nil && counter != p.kernel.Column:
		p.define(counter, atom("int32(0)"))
		p.stmts(s.Body)
	default:
		turns := "t." + tile.Extent(counter.Name)
		if s.Limit != nil {
			turns = "min(" + turns + ", " + p.operand(s.Limit) + ")"
		}
		c := course{counter: counter, stmts: s.Body, first: "t." + counter.Name, body: func() { p.stmts(s.Body) }}
		c.turns = func() string { return "uint(" + turns + ")" }
		c.checked = func() {
			p.loop(fmt.Sprintf("for %s := range int(%s)", turnOf(counter), turns), mostTurns(counter), func() {
				p.define(counter, atom(fmt.Sprintf("%s + int32(%s)", c.first, turnOf(counter))))
				c.body()
			})
		}
		if counter == p.kernel.Column && s.Fills == nil && p.kernel.Arrangement != opt.Groups { // A workgroup's rows are too short.
			p.run(c)
		} else {
			c.checked()
		}
	}
}

// turns spells how many a counter takes.
func (p *printer) turns(counter *graph.Node) string {
	if n, fixed := graph.FixedTurns(counter); fixed {
		return fmt.Sprintf("uint(%d)", n)
	}
	return "uint(" + p.unsignedOperand(counter.Turns) + ")"
}

// counted writes a loop over the turns of a counter, which may be nil.
func (p *printer) counted(counter *graph.Node, body func()) {
	if counter == nil {
		p.loop("for", mostTurns(nil), body)
		return
	}
	turn := turnOf(counter)
	head := fmt.Sprintf("for %s := uint32(0); ; %[1]s++", turn)
	if counter.Turns != nil {
		head = "for " + turn + " := range " + p.turns(counter)
	}
	p.loop(head, mostTurns(counter), func() {
		p.define(counter, atom("int32("+turn+")"))
		body()
	})
}

func (p *printer) repeat(s *schedule.Repeat) {
	names := make([]string, len(s.Vars))
	for i, n := range s.Vars {
		names[i] = p.define(n, p.typed(s.Init[i]))
	}
	turn := func() {
		for _, test := range s.Tests {
			p.stmts(test.Stmts)
			p.when(p.cond(test.Cond.Node, !test.Cond.Want), func() { p.line("break") })
		}
		p.stmts(s.Body)
		var changed, values []string
		for i, n := range s.Next {
			if n != s.Vars[i] {
				changed, values = append(changed, names[i]), append(values, p.operand(n))
			}
		}
		if len(changed) > 0 {
			p.line(strings.Join(changed, ", ") + " = " + strings.Join(values, ", "))
		}
	}
	p.guarded(slices.Concat(s.Guard, s.Entry), func() {
		checked := func() { p.counted(s.Counter, turn) }
		if s.Counter == nil || s.Counter.Turns == nil {
			checked()
			return
		}
		turns := func() string { return p.turns(s.Counter) }
		p.run(course{counter: s.Counter, stmts: s.Turn(), breaks: len(s.Tests) > 0, turns: turns, body: turn, checked: checked})
	})
}
