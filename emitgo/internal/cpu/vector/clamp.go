package vector

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// An index that is clamped to a picture is a run everywhere but at its edges. A machine that loads lane by lane does well to test for that.

// isClampedRun reports whether an index goes up with the column, unless a bound or a choice holds it back.
func (v *vectoriser) isClampedRun(n *graph.Node, depth int) bool {
	const deepest = 8
	column := v.kernel.Column
	if n == column || depth == deepest {
		return n == column
	}
	var operands []*graph.Node
	switch {
	case n.Is(ir.Add), n.Is(ir.Min), n.Is(ir.Max):
		operands = n.Args
	case n.Is(ir.Sub) && n.Args[1].Deps&column.Deps == 0:
		operands = n.Args[:1]
	case n.Is(ir.Select):
		operands = n.Args[1:]
	}
	operands = slices.DeleteFunc(slices.Clone(operands), func(operand *graph.Node) bool { return operand.Deps&column.Deps == 0 })
	return len(operands) == 1 && v.isClampedRun(operands[0], depth+1)
}

// loadClamped loads each row as one run, if it turns out to be one.
func (v *vectoriser) loadClamped(a access, index value) value {
	v.kernel.Fire("a clamped load is tried as a run")
	words := value{variance: index.variance}
	for row := range slices.Chunk(index.parts, v.columns) {
		runs := make([]part, len(row))
		v.mostly(func(giveUp func(Instr)) {
			start, even := v.op(SpreadFirst, row[0].vec), make([]Reg, len(row))
			for i, p := range row {
				even[i] = v.op(Eq, v.op(Sub, p.vec, start), v.linear(v.number(0), int32(i*v.Lanes), 1).vec)
			}
			v.wholly(giveUp, even...)
			pointer := v.inside(a, part{base: v.op(First, row[0].vec)}, 0, int32(len(row)*v.Lanes), giveUp)
			for i := range runs {
				runs[i].vec = v.result(instr(LoadRun, pointer).with(int32(i * v.Lanes)))
			}
		}, func() {
			for i, p := range row {
				v.emit(v.gather(a, p.vec).into(runs[i].vec))
			}
		})
		words.parts = append(words.parts, runs...)
	}
	return words
}
