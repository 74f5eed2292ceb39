package scalar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
)

// A loop that does little but reach memory, by indices that gain the same at each turn, is written twice.
// If it is short and all its turns stay inside their buffers, the first version runs, on slices of them.

const (
	maxWindowed   = 200 // statements in such a loop
	workPerWindow = 16  // at the most
	maxSpan       = 1 << 20
	maxWrittenOut = 200     // work in all its turns, for the first version to have no loop
	maxQuickWork  = 1 << 23 // in all its turns, since it does not pause
)

// A window is the words of a buffer that lie at constant distances from one index.
type window struct {
	name        string
	memory      string
	start, step graph.Sum
	members     map[*graph.Node]int32 // and how far each is from start
	low, high   int32
}

// A course is a loop that may be written twice: one of the source's, or a sweep across the columns.
type course struct {
	counter *graph.Node
	stmts   []schedule.Stmt // of a turn
	first   string          // the counter's first value, unless that is 0
	breaks  bool
	turns   func() string
	body    func()
	checked func() // writes the second version
}

func (c course) work() int { return schedule.Work(c.stmts) + 1 }

// run writes a loop, in two versions if that is worth it.
func (p *printer) run(c course) {
	windows := p.findWindows(c)
	switch {
	case windows == nil:
		c.checked()
		return
	case c.first == "":
		p.kernel.Fire("a loop of scalar code works on slices")
	default:
		p.kernel.Fire("a sweep of scalar code works on slices")
	}
	p.block("", func() { p.versions(c, windows) })
}

// findWindows returns nil if the loop is not worth a second version.
func (p *printer) findWindows(c course) (windows []*window) {
	if schedule.Count[*schedule.Repeat](c.stmts)+schedule.Count[*schedule.Sweep](c.stmts) > 0 || schedule.Count[schedule.Stmt](c.stmts) > maxWindowed {
		return nil
	}
	accesses := 0
	for _, n := range schedule.Accesses(c.stmts) {
		if n.Kind == graph.Atomic {
			accesses++ // It need not ask whether to lock.
		}
		index := p.algebra.Of(n.Address())
		step, steady := index.Slope(c.counter)
		if fixed, known := step.Int(); !steady || n.Buffer.Owner == graph.Private || !n.IsOrdinary() || known && fixed < 0 {
			continue
		}
		_, start := index.Split(c.counter)
		distance := int32(0)
		i := slices.IndexFunc(windows, func(w *window) (near bool) {
			distance, near = start.Plus(w.start, -1).Int()
			return near && -maxSpan < distance && distance < maxSpan && w.memory == p.memory(n) && slices.Equal(w.step, step)
		})
		if i < 0 {
			i, distance, windows = len(windows), 0, append(windows, &window{memory: p.memory(n), start: start, step: step, members: map[*graph.Node]int32{}})
		}
		w := windows[i]
		w.members[n], w.low, w.high = distance, min(w.low, distance), max(w.high, distance)
		accesses++
	}
	if accesses*workPerWindow < c.work() {
		return nil
	}
	return windows
}

// sum spells a polynomial whose atoms are at hand.
func (p *printer) sum(s graph.Sum) string {
	if n, known := s.Int(); known {
		return fmt.Sprintf("int32(%d)", n)
	}
	terms := make([]string, len(s))
	for i, t := range s {
		var factors []string
		for _, atom := range t.Atoms[:t.Degree()] {
			factors = append(factors, p.operand(atom))
		}
		if t.Factor != 1 || factors == nil {
			factors = append(factors, strconv.Itoa(int(t.Factor)))
		}
		if terms[i] = strings.Join(factors, "*"); len(s) == 1 {
			return strings.Join(factors, " * ")
		}
	}
	return strings.Join(terms, " + ")
}

// versions writes both versions of a loop. The first takes no lock, and so no longer than its work says.
func (p *printer) versions(c course, windows []*window) {
	turn := turnOf(c.counter)
	p.line("turns := " + c.turns())
	tests := []string{fmt.Sprintf("turns <= %d", maxQuickWork/roundWork(c.work()))}
	for _, n := range schedule.Accesses(c.stmts) {
		if n.Kind == graph.Atomic && !slices.Contains(tests, p.sole(n.Buffer)) {
			tests = append(tests, p.sole(n.Buffer))
		}
	}
	p.windowed = map[*graph.Node]string{}
	for _, w := range windows {
		w.name = p.name(strings.ReplaceAll(w.memory, "_", "") + "Window")
		name, span := w.name, w.high-w.low+1
		p.line(fmt.Sprintf("%s_first := %s", name, p.sum(w.start.Plus(graph.Number(w.low), 1))))
		p.line(fmt.Sprintf("%s_step := %s", name, p.sum(w.step)))
		if c.first != "" {
			p.line(fmt.Sprintf("%s_first += %[1]s_step * %s", name, c.first))
		}
		p.line(fmt.Sprintf("%s := cxWindow(%s, %[1]s_first, %[1]s_step, turns, %[3]d)", name, w.memory, span))
		tests = append(tests, name+" != nil")
		at := fmt.Sprintf("%s*uint(%s_step)", turn, name)
		for n, distance := range w.members {
			if p.windowed[n] = fmt.Sprintf("%s[%s]", name, at); distance != w.low {
				p.windowed[n] = fmt.Sprintf("%s[%s+%d]", name, at, distance-w.low)
			}
		}
	}
	p.block("if "+strings.Join(tests, " && "), func() {
		for _, w := range windows {
			if step, known := w.step.Int(); known && step == 1 && w.low == w.high { // This tells the compiler that it needs no check.
				p.line(w.name + " = " + w.name + "[:turns]")
			}
		}
		work := p.work
		each := func() {
			p.define(c.counter, atom(strings.TrimPrefix(c.first+" + int32("+turn+")", " + ")))
			c.body()
		}
		if n, fixed := graph.FixedTurns(c.counter); fixed && !c.breaks && n <= maxWrittenOut/int64(c.work()) {
			for i := range n {
				p.block("", func() {
					p.line(fmt.Sprintf("const %s = uint(%d)", turn, i))
					each()
				})
			}
		} else {
			p.block("for "+turn+" := range turns", each)
		}
		p.line(fmt.Sprintf("budget -= int(turns) * %d", roundWork(c.work())))
		p.work, p.owes, p.windowed = work, true, nil
		p.otherwise()
		c.checked()
	})
}
