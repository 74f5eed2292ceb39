package vector

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/ir"
)

// Where each thread walks along words of its own, far from its neighbours', a loop does not gather or
// scatter at each turn. It moves a vector's length of every thread's words at once, as a transposed block.

// minWalk is the fewest turns that are worth a block.
const minWalk = 6

// Walks holds the walks of one loop. A nil *walks has none.
type walks struct {
	all    []*walk
	chases map[*graph.Node]*chase
}

// A walk is one store, or the loads that fall within a step of each other.
type walk struct {
	access
	nodes  []*graph.Node
	index  graph.Sum // of the first
	start  value
	step   int32
	blocks value // each part's offset is that of its block in the frame
	turn   Reg

	worth Reg // for loads, if not none: whether to use the block

	// For a store. Each lane has a bit for each turn of the block in which it stored, unless that is all those of mask.
	stored variable
	always bool
	mask   value
	entry  threads
}

func (w *walk) isStore() bool { return w.nodes[0].Kind == graph.Store }

func (ws *walks) stores() bool { return ws != nil && slices.ContainsFunc(ws.all, (*walk).isStore) }

// findWalks looks at a loop whose counter starts at first. Count is its turns, or none if they are not known.
func (v *vectoriser) findWalks(counter *graph.Node, stmts []schedule.Stmt, first value, count Reg) *walks {
	if n, fixed := v.known(count); !v.inLanes || fixed && n < minWalk {
		return nil
	}
	p, accesses := v.progressOf(counter, first), schedule.Accesses(stmts)
	walking := slices.DeleteFunc(p.own(accesses), func(n *graph.Node) bool {
		start := p.of(n.Address())[0].parts[0]
		step, fixed := v.constantOf(p.of(n.Address())[1])
		return !fixed || step < 1 || step > 1 && n.Kind == graph.Store || n.Half && (step > 1 || n.Kind == graph.Store) || int32(v.Lanes)%(2*step) != 0 ||
			!p.of(n.Address())[0].byLane || isShuffled(start)
	})
	walking = slices.DeleteFunc(slices.Clone(walking), func(n *graph.Node) bool { return !v.mayWalk(n, accesses, walking, counter) })
	ws := &walks{chases: map[*graph.Node]*chase{}}
	for _, n := range accesses {
		stored := slices.ContainsFunc(accesses, func(m *graph.Node) bool { return m.Kind == graph.Store && m.Buffer == n.Buffer })
		if !stored && !slices.Contains(walking, n) && !p.strides(n) {
			if c := v.findChase(n, counter); c != nil {
				ws.chases[n] = c
			}
		}
	}
	offset := func(n *graph.Node) (constant int32) {
		if index := v.algebra.Of(n.Address()); n.Kind == graph.Load && index[0].Degree() == 0 {
			return index[0].Factor
		}
		return 0
	}
	slices.SortStableFunc(walking, func(a, b *graph.Node) int { return cmp.Compare(offset(a), offset(b)) })
	for _, n := range walking {
		if i := slices.IndexFunc(ws.all, func(w *walk) bool { return v.takes(w, n) }); i >= 0 {
			ws.all[i].nodes = append(ws.all[i].nodes, n)
			continue
		}
		step, _ := v.constantOf(p.of(n.Address())[1])
		w := &walk{access: accessOf(n), nodes: []*graph.Node{n}, index: v.algebra.Of(n.Address()), start: p.of(n.Address())[0], step: step}
		v.prepare(w, count)
		ws.all = append(ws.all, w)
	}
	return ws
}

// mayWalk reports whether a load can be made early, or a store late, for all that the loop does to its buffer.
func (v *vectoriser) mayWalk(n *graph.Node, accesses, walking []*graph.Node, counter *graph.Node) bool {
	same := slices.DeleteFunc(slices.Clone(accesses), func(m *graph.Node) bool { return m.Buffer != n.Buffer })
	isStore := func(m *graph.Node) bool { return m.Kind == graph.Store }
	switch firstStore := slices.IndexFunc(same, isStore); {
	case firstStore < 0:
		return true
	case slices.ContainsFunc(same, func(m *graph.Node) bool { return m.Half || !slices.Contains(walking, m) }):
		return false
	case counter == v.kernel.Row && firstStore == 0: // Each turn is other threads, and a thread's stores keep their order.
		return !slices.ContainsFunc(same, func(m *graph.Node) bool { return !isStore(m) })
	default: // A turn may read a word and then replace it.
		return firstStore == len(same)-1 && !slices.ContainsFunc(same, func(m *graph.Node) bool { return m.Args[0] != n.Args[0] })
	}
}

// place returns how far n is from the first of w's nodes, if that is a constant.
func (v *vectoriser) place(w *walk, n *graph.Node) (distance int32, ok bool) {
	return v.algebra.Of(n.Address()).Plus(w.index, -1).Int()
}

func (v *vectoriser) takes(w *walk, n *graph.Node) bool {
	distance, ok := v.place(w, n)
	return ok && 0 <= distance && distance < w.step && n.Kind == graph.Load && !w.isStore() && accessOf(n) == w.access
}

func (v *vectoriser) prepare(w *walk, count Reg) {
	varies := w.start.variance
	if w.isStore() {
		v.kernel.Fire("a walk is stored by blocks")
		varies, w.entry = v.anyWay(), v.threads
		w.stored = v.initialised(ir.I32, varies, v.literal(ir.I32, 0))
	} else {
		v.kernel.Fire("a walk is loaded by blocks")
	}
	w.blocks = v.build(varies, func(_, _ int) part { return part{offset: v.reserve(v.Lanes * v.Lanes)} })
	if first := w.start.parts[0]; !w.isStore() && !w.half && first.base == 0 {
		// The lanes may turn out to be near each other, or the loop short.
		w.worth = v.counter()
		skip := v.newLabel()
		v.scope(func() {
			if _, fixed := v.known(count); count != 0 && !fixed {
				v.emit(instr(JumpIfBelow, count, v.number(minWalk)).to(skip))
			}
			v.emit(v.jumpIfNear(first.vec).to(skip))
			v.emit(instr(Copy, v.number(1)).into(w.worth))
		})
		v.mark(skip)
	}
}

// jumpIfNear returns a jump that is taken if the lanes are all within a vector's length of the first.
func (v *vectoriser) jumpIfNear(lanes Reg) Instr {
	return instr(JumpIfAll, v.op(Eq, v.op(And, v.distances(lanes), v.splat(int32(-v.Lanes))), v.splat(0)))
}

// indicesAt returns the index of each lane of a walk, so many words on.
func (v *vectoriser) indicesAt(w *walk, row, column int, words Reg) Reg {
	start := v.in(w.start, row, column)
	if start.base != 0 {
		start.base = v.scalar(AddScalar, start.base, words)
		return v.lanes(start)
	}
	return v.op(Add, start.vec, v.spread(words))
}

func (v *vectoriser) block(w *walk, row, column int) Reg {
	return v.result(v.at(Address, Frame, v.number(0), v.in(w.blocks, row, column).offset))
}

// inBlock returns the number of a turn's first vector in its block.
func (v *vectoriser) inBlock(w *walk) Reg {
	return v.scalar(AndScalar, v.scalar(MulScalar, w.turn, v.number(w.step)), v.number(int32(v.Lanes-1)))
}

// refillWalks loads the blocks that a turn starts, and returns the routes for the turn.
func (v *vectoriser) refillWalks(ws *walks, turn Reg) map[*graph.Node]route {
	routes := map[*graph.Node]route{}
	if ws == nil {
		return routes
	}
	for n, c := range ws.chases {
		routes[n] = c
	}
	for _, w := range ws.all {
		for _, n := range w.nodes {
			routes[n] = w
		}
		if w.turn = turn; w.isStore() {
			continue
		}
		v.unless(instr(JumpIfUnequal, v.inBlock(w), v.number(0)), func() {
			work := v.work
			fill := func() {
				v.eachWay(w.blocks.variance, func(row, column int) {
					lanes := v.indices(w.access, v.indicesAt(w, row, column, v.scalar(MulScalar, turn, v.number(w.step))))
					v.emit(instr(LoadBlock, lanes, v.block(w, row, column)).with(int32(w.Index)))
				})
			}
			if w.worth == 0 {
				fill()
			} else {
				v.unless(instr(JumpIfEqual, w.worth, v.number(0)), fill)
			}
			v.work = work + (v.work-work)*int(w.step)/v.Lanes
		})
	}
	return routes
}

func (w *walk) load(v *vectoriser, n *graph.Node) value {
	if w.half {
		return w.loadHalf(v)
	}
	distance, _ := v.place(w, n)
	at := v.scalar(MulScalar, v.inBlock(w), v.number(int32(v.Lanes)))
	words := v.newVariable(ir.I32, w.blocks.variance)
	set := func(load func(row, column int) Reg) {
		v.eachWay(words.variance, func(row, column int) { v.emit(instr(Copy, load(row, column)).into(v.in(words.value, row, column).vec)) })
	}
	set(func(row, column int) Reg {
		return v.result(v.at(LoadRun, Frame, at, v.in(w.blocks, row, column).offset+distance*int32(v.Lanes)))
	})
	if w.worth != 0 {
		v.unless(instr(JumpIfUnequal, w.worth, v.number(0)), func() {
			walked := v.scalar(AddScalar, v.scalar(MulScalar, w.turn, v.number(w.step)), v.number(distance))
			set(func(row, column int) Reg { return v.loadNear(w.access, v.indicesAt(w, row, column, walked)) })
		})
	}
	return words.value
}

func (w *walk) store(v *vectoriser, _ *graph.Node, words, mask value) {
	at := v.scalar(MulScalar, v.inBlock(w), v.number(int32(v.Lanes)))
	v.eachWay(w.blocks.variance, func(row, column int) {
		if v.mayStray(w.Buffer) {
			v.checkShared(w.Buffer, v.indices(w.access, v.indicesAt(w, row, column, w.turn)), v.in(mask, row, column).vec)
		}
		v.emit(v.at(StoreRun, Frame, at, v.in(w.blocks, row, column).offset, v.in(words, row, column).vec))
	})
	w.mask = mask
	if w.always = v.arms == 0 && w.entry.taken.isEverywhere() && slices.Equal(mask.parts, w.entry.inTile.parts); !w.always {
		bit := single(v.linear(v.scalar(ShlScalar, v.number(1), v.inBlock(w)), 0, 0))
		v.assign(w.stored, v.apply(Or, w.stored.value, v.apply(Keep, v.orAll(mask), bit)))
	}
}

// flushWalks stores the blocks after so many turns: those that are full, or else, at the loop's end, those that are not.
func (v *vectoriser) flushWalks(ws *walks, turns Reg, full bool) {
	if !ws.stores() {
		return
	}
	v.scope(func() {
		lanes, skip := int32(v.Lanes), JumpIfEqual
		if full {
			skip = JumpIfUnequal
		}
		v.unless(instr(skip, v.scalar(AndScalar, turns, v.number(lanes-1)), v.number(0)), func() {
			work := v.work
			from := v.scalar(AndScalar, v.scalar(AddScalar, turns, v.number(-1)), v.number(-lanes))
			all := v.scalar(AddScalar, v.scalar(ShlScalar, v.number(1), v.scalar(SubScalar, turns, from)), v.number(-1))
			for _, w := range ws.all {
				if w.isStore() {
					v.flush(w, from, single(v.linear(all, 0, 0)))
				}
			}
			v.work = work + (v.work-work)/v.Lanes
		})
	})
}

func (v *vectoriser) flush(w *walk, from Reg, all value) {
	stored := w.stored.value
	if w.always {
		if stored = all; !w.mask.isEverywhere() {
			stored = v.apply(Keep, w.mask, all)
		}
	}
	v.eachWay(w.blocks.variance, func(row, column int) {
		lanes := v.indices(w.access, v.indicesAt(w, row, column, from))
		v.emit(instr(StoreBlock, lanes, v.block(w, row, column), v.in(stored, row, column).vec).with(int32(w.Index)))
	})
	v.assign(w.stored, v.literal(ir.I32, 0))
}
