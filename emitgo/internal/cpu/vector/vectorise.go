package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/internal/diag"
)

type vectoriser struct {
	emitter
	kernel  *schedule.Program
	algebra graph.Algebra
	values  map[*graph.Node]value
	guesses map[*schedule.Repeat]*loopGuess

	threads
	turns    map[*graph.Node]Reg // for each counter, the turns that its loop has taken in this tile
	arrays   map[*schedule.Array]array
	privates map[*graph.Buffer]int32
	routes   map[*graph.Node]route // how the innermost loop reaches some of its words
	pitches  map[*graph.Node]Reg   // of the accesses of the rows that are side by side
	ahead    map[*graph.Node]Reg   // of the accesses of a workgroup's sweep
}

// Threads says which threads the code being emitted is for.
type threads struct {
	ways
	inLanes bool  // some loop around runs across the lanes
	inTile  value // the lanes that have a thread
	taken   value // the lanes that have come this way, by the branches and loops around
	arms    int   // how many branches lie around, in the innermost loop
}

// tileReads are the operations that read the tile, last first. Those of a kind go together, to share what finds their words.
var tileReads = []Op{Length, Base, Uniform, Word}

// Vectorise returns the code that runs p on a machine.
func Vectorise(p *schedule.Program, machine Machine) *Program {
	v := &vectoriser{
		emitter: emitter{
			Program:  Program{Root: p.Root, Regs: make([]Register, Frame+1, 1024), Code: make([]Instr, 0, 1024)},
			Machine:  machine,
			consts:   map[Register]Reg{},
			computed: map[any]Reg{},

			opposites: map[Reg]Reg{},
			variables: map[Reg]bool{},
		},
		kernel:   p,
		algebra:  graph.Algebra{},
		values:   map[*graph.Node]value{},
		guesses:  map[*schedule.Repeat]*loopGuess{},
		threads:  threads{ways: ways{1, 1}},
		turns:    map[*graph.Node]Reg{},
		arrays:   map[*schedule.Array]array{},
		privates: map[*graph.Buffer]int32{},
	}
	v.Regs[Frame].Class = Pointer
	v.stmts(p.Body)
	slices.SortStableFunc(v.entry, func(a, b Instr) int { return slices.Index(tileReads, b.Op) - slices.Index(tileReads, a.Op) })
	v.Code = slices.Insert(v.Code, 0, v.entry...)
	v.tidy()
	return &v.Program
}

func (v *vectoriser) stmts(stmts []schedule.Stmt) {
	var held []*record
	defer func(around *graph.Origin) { v.origin = around }(v.origin)
	for _, stmt := range stmts {
		v.origin = v.kernel.Origin(stmt)
		var taken bool
		if held, taken = v.holdStore(held, stmt); taken {
			continue
		}
		switch s := stmt.(type) {
		case *schedule.Compute:
			v.compute(s)
		case *schedule.Branch:
			v.branch(s)
		case *schedule.Repeat:
			v.repeat(s)
		case *schedule.Sweep:
			v.sweep(s)
		case *schedule.Get:
			v.define(s.Node, v.get(s.Array))
		case *schedule.Put:
			v.put(s.Array, v.value(s.Value))
		case *schedule.Clear:
			v.clear(s)
		default:
			panic(diag.Unhandled(s))
		}
	}
	for _, r := range held {
		v.storeRecord(r)
	}
}
