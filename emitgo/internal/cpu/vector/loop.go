package vector

import (
	"math/bits"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// maxUnpolled is the most work that a loop of fixed length may do with no chance to pause.
const maxUnpolled = 1 << 14

type openLoop struct {
	top       int32
	outerWork int
}

func (v *vectoriser) beginLoop() openLoop {
	l := openLoop{v.newLabel(), v.work}
	v.work = 0
	v.emit(instr(Loop).to(l.top))
	return l
}

// endLoop emits the jump back. Each turn counts its work, unless the loop is short enough to be counted by the one around it.
func (v *vectoriser) endLoop(l openLoop, again Instr, turns int64, fixed bool) {
	if total := int64(v.work) * turns; fixed && total <= maxUnpolled {
		l.outerWork += int(total)
	} else {
		v.emit(instr(Poll).with(1 << (bits.Len(uint(v.work)) - 1)).to(l.top)) // A round figure outlasts small edits.
	}
	v.emit(again.to(l.top))
	v.work = l.outerWork
}

// A loopGuess says what differs between threads in a loop. It starts hopeful, and
// the loop is emitted again whenever its body proves it wrong.
type loopGuess struct {
	varies   []variance // for each variable
	diverges bool       // threads leave at different turns
	wrong    bool
}

func (v *vectoriser) repeat(s *schedule.Repeat) {
	// A guess is kept while the loops around are emitted again, or nesting would double the work.
	if v.guesses[s] == nil {
		v.guesses[s] = v.firstGuess(s)
	}
	guess := v.guesses[s]
	for i, init := range s.Init {
		guess.varies[i] = guess.varies[i].or(v.value(init).variance)
	}
	if s.Counter != nil && s.Counter.Turns != nil && !v.value(s.Counter.Turns).uniform() {
		guess.diverges = true
	}
	start, work, around, routes := len(v.Code), v.work, v.threads, v.routes
	var finals []variable
	for guess.wrong = true; guess.wrong; {
		v.Code, v.work, guess.wrong = v.Code[:start], work, false
		v.scope(func() { finals = v.loop(s, guess) })
		v.threads, v.routes = around, routes
	}
	for i, n := range s.Vars {
		v.values[n] = v.read(finals[i])
		for _, c := range s.Entry { // Unless it diverged, lanes that did not enter have gone round with the rest.
			if cond := v.value(c.Node); s.Kept[i] && !guess.diverges && !cond.uniform() {
				last, first := v.values[n], v.value(s.Init[i])
				if !c.Want {
					last, first = first, last
				}
				v.values[n] = v.choose(n.Type, cond, last, first)
			}
		}
	}
}

// anyWay is the variance of what may differ between any two threads.
func (v *vectoriser) anyWay() variance {
	row, started := v.values[v.kernel.Row]
	return variance{byRow: v.inLanes && v.rows > 1 && started && row.byRow, byLane: v.inLanes}
}

// firstGuess takes it that what depends on the thread varies.
func (v *vectoriser) firstGuess(s *schedule.Repeat) *loopGuess {
	k := v.kernel
	varies := func(n *graph.Node) (of variance) {
		for _, counter := range []*graph.Node{k.Row, k.Column} {
			if n.Deps.On(counter.Depth()) && v.inLanes {
				of = of.or(v.values[counter].variance)
			}
		}
		return of
	}
	guess := &loopGuess{diverges: slices.ContainsFunc(s.Tests, func(t schedule.Test) bool { return !varies(t.Cond.Node).uniform() })}
	for _, next := range s.Next {
		guess.varies = append(guess.varies, varies(next))
	}
	return guess
}

// A looping is a loop that is being emitted.
type looping struct {
	*schedule.Repeat
	*loopGuess
	vars, finals []variable
	going        variable // the lanes that have not left, if it diverges
	count        Reg      // its turns, if they are the same for all
}

func (v *vectoriser) loop(s *schedule.Repeat, guess *loopGuess) []variable {
	l := &looping{Repeat: s, loopGuess: guess}
	for i, n := range s.Vars {
		// A lane that leaves early must keep its last values. If others share the variable, that takes a copy of its own.
		x := v.initialised(n.Type, guess.varies[i], v.value(s.Init[i]))
		if l.vars = append(l.vars, x); s.Kept[i] && guess.diverges && x.variance != v.anyWay() {
			x = v.initialised(n.Type, v.anyWay(), v.value(s.Init[i]))
		}
		l.finals = append(l.finals, x)
	}
	end := v.newLabel()
	v.enter(l, end)
	if s.Counter != nil && s.Counter.Turns != nil && v.value(s.Counter.Turns).uniform() {
		l.count = v.first(v.value(s.Counter.Turns).parts[0])
	}
	v.arms = 0
	var walks *walks
	if s.Counter != nil {
		walks = v.findWalks(s.Counter, s.Turn(), v.literal(ir.I32, 0), l.count)
	}
	if streams := v.findStreams(l); streams != nil {
		checked, around := v.newLabel(), v.threads
		v.scope(func() { v.turnsOf(l, walks, v.openStreams(streams, l.count, checked)) })
		v.emit(instr(Jump).to(end))
		v.mark(checked)
		v.threads, v.spare = around, true
	}
	if !guess.wrong {
		v.turnsOf(l, walks, nil)
	}
	v.spare = false // A loop with two versions has none inside.
	v.mark(end)
	return l.finals
}

// enter jumps to end unless some thread is to run the loop. Only if it is sure to be short may it run for none.
func (v *vectoriser) enter(l *looping, end int32) {
	var apart []graph.Cond
	for _, c := range slices.Concat(l.Guard, l.Entry) {
		if cond := v.value(c.Node); cond.uniform() {
			v.emit(v.jumpUnless(cond, c.Want).to(end))
		} else {
			apart = append(apart, c)
		}
	}
	turns, fixed := graph.FixedTurns(l.Counter)
	if short := fixed && turns <= maxUnpolled; len(apart) > 0 || !short && !v.taken.isEverywhere() {
		v.taken, v.inTile = v.running(apart), everywhere
		v.emit(v.jumpUnless(v.taken, true).to(end))
	}
	if l.diverges {
		l.going = v.initialised(ir.Bool, v.anyWay(), v.orAll(v.running(nil)))
		v.taken, v.inTile = l.going.value, everywhere
	}
}

// turnsOf emits the loop itself. The streams are those that need no check in it.
func (v *vectoriser) turnsOf(l *looping, walks *walks, streams []*stream) {
	turn, end := v.counter(), v.newLabel()
	open := v.beginLoop()
	var next []value
	v.scope(func() {
		for i, n := range l.Vars {
			v.define(n, v.read(l.vars[i]))
		}
		if l.Counter != nil {
			v.turns[l.Counter], v.values[l.Counter] = turn, single(v.linear(turn, 0, 0))
		}
		v.routes = v.refillWalks(walks, turn)
		v.followStreams(streams, turn)
		if v.tests(l, end); !l.wrong {
			v.stmts(l.Body)
			next = v.nextValues(l)
		}
	})
	if l.wrong {
		return
	}
	v.scope(func() {
		for i, x := range l.vars {
			v.assign(x, next[i])
		}
	})
	v.emit(instr(AddScalar, turn, v.number(1)).into(turn))
	v.flushWalks(walks, turn, true)
	again := instr(Jump)
	if l.count != 0 {
		again = instr(JumpIfBelow, turn, l.count)
	}
	turns, fixed := graph.FixedTurns(l.Counter)
	v.endLoop(open, again, turns, fixed)
	v.mark(end)
	v.flushWalks(walks, turn, false)
}

// cheapTest is how many statements a test may have and still be made before the
// loop has looked whether any lane passed the one before.
const cheapTest = 4

func (v *vectoriser) tests(l *looping, end int32) {
	narrowed := false
	narrow := func(cond value, want bool) {
		v.assign(l.going, v.where(v.taken, cond, want))
		narrowed = true
	}
	look := func() {
		if narrowed {
			v.emit(v.jumpUnless(v.taken, true).to(end))
		}
		narrowed = false
	}
	if l.Counter != nil && l.Counter.Turns != nil && l.count == 0 {
		narrow(v.integer(ir.Eq, v.value(l.Counter), v.value(l.Counter.Turns)), false)
	}
	for _, test := range l.Tests {
		if len(test.Stmts) > cheapTest {
			look()
		}
		v.stmts(test.Stmts)
		switch cond := v.value(test.Cond.Node); {
		case cond.uniform():
			v.emit(v.jumpUnless(cond, test.Cond.Want).to(end))
		case l.diverges:
			narrow(cond, test.Cond.Want)
		default:
			l.diverges, l.wrong = true, true
			return
		}
	}
	look()
}

// nextValues returns what to assign to each variable, in order, so that all change at once.
func (v *vectoriser) nextValues(l *looping) []value {
	next, assigned := make([]value, len(l.Vars)), map[Reg]bool{}
	for i, x := range l.vars {
		if next[i] = v.value(l.Next[i]); x.or(next[i].variance) != x.variance {
			l.varies[i], l.wrong = x.or(next[i].variance), true
			continue
		}
		if l.Kept[i] && l.diverges {
			kept := v.choose(x.Type, v.taken, next[i], l.finals[i].value)
			if x.variance != v.anyWay() {
				v.assign(l.finals[i], kept)
			} else {
				next[i] = kept
			}
		}
		if slices.ContainsFunc(next[i].parts, func(p part) bool { return assigned[p.vec] || assigned[p.base] }) {
			next[i] = v.read(v.initialised(x.Type, next[i].variance, next[i]))
		}
		for _, p := range x.parts {
			assigned[p.vec] = true
		}
	}
	return next
}
