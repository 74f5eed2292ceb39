package vector

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
)

// Rows that run side by side mostly reach words that lie a pitch apart. Only the
// first row's index is then worked out, and the bounds of all are tested together.

// findPitches returns the pitch of each access in stmts that has one which only running tells.
func (v *vectoriser) findPitches(stmts []schedule.Stmt) map[*graph.Node]Reg {
	pitches := map[*graph.Node]Reg{}
	for _, n := range schedule.Accesses(stmts) {
		slope, even := v.algebra.Of(n.Address()).Slope(v.kernel.Row)
		if _, fixed := slope.Int(); !even || fixed || slope.Deps().From(v.kernel.Outer) != 0 {
			continue
		}
		pitches[n] = v.evaluate(slope)
		for row := range v.rows {
			v.rowsOn(pitches[n], row) // Here it is computed once.
		}
	}
	return pitches
}

// evaluate returns a sum of what is the same in all threads.
func (v *vectoriser) evaluate(sum graph.Sum) Reg {
	total := v.number(0)
	for _, t := range sum {
		term := v.number(t.Factor)
		for _, atom := range t.Atoms[:t.Degree()] {
			term = v.scalar(MulScalar, v.first(v.value(atom).parts[0]), term)
		}
		total = v.scalar(AddScalar, total, term)
	}
	return total
}

func (v *vectoriser) rowsOn(pitch Reg, rows int) Reg {
	return v.scalar(MulScalar, pitch, v.number(int32(rows)))
}

// firstRow returns the first row of an access's index, and its pitch. If it has none, that is all of the index.
func (v *vectoriser) firstRow(n *graph.Node, index value) (first value, pitch Reg) {
	if p := index.parts[0]; v.pitches[n] == 0 || !index.byRow || !p.isRun() && !p.isOne() {
		return index, 0
	}
	for _, t := range v.algebra.Of(n.Address()) {
		for _, atom := range t.Atoms[:t.Degree()] {
			if atom.Kind != graph.Counter && v.value(atom).byRow { // It comes from a loop's variable.
				return index, 0
			}
		}
	}
	return value{index.parts[:len(index.parts)/v.rows], variance{byLane: index.byLane}}, v.pitches[n]
}

// index returns the index of an access.
func (v *vectoriser) index(n *graph.Node) value {
	index := v.value(n.Address())
	first, pitch := v.firstRow(n, index)
	if pitch == 0 {
		return index
	}
	return v.build(index.variance, func(row, column int) part {
		p := v.in(first, 0, column)
		p.base, p.vec = v.scalar(AddScalar, p.base, v.rowsOn(pitch, row)), v.in(index, row, column).vec
		return p
	})
}
