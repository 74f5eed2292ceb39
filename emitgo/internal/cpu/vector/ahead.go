package vector

import (
	"math/bits"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
)

// A workgroup takes a few short runs from a buffer, and then works on them for too long for the
// processor to see a pattern. So each run asks for the one that lies as far on as it has just moved.

// lookAhead returns, for each access of a workgroup's sweep that moves, where its buffer would start if it moved so again.
func (v *vectoriser) lookAhead(stmts []schedule.Stmt) map[*graph.Node]Reg {
	k, ahead := v.kernel, map[*graph.Node]Reg{}
	if k.Arrangement != opt.Groups {
		return nil
	}
	for _, n := range schedule.Accesses(stmts) {
		index := v.algebra.Of(n.Address())
		slope, even := index.Slope(k.Column)
		moving := slices.DeleteFunc(slices.Clone(index), func(t graph.Term) bool {
			deps := graph.Sum{t}.Deps()
			return deps == 0 || deps.From(k.Outer) != 0
		})
		if stride, fixed := slope.Int(); !even || !fixed || stride != 1 || n.Buffer.Owner != graph.Dispatch || !n.IsOrdinary() || n.Depth() > k.Inner || !leaps(moving) {
			continue
		}
		k.Fire("a run is fetched ahead")
		now, last := v.evaluate(moving), v.NewReg(Register{Class: Scalar})
		v.entry = append(v.entry, instr(Copy, v.number(0)).into(last))
		ahead[n] = v.result(v.at(Address, v.base(n.Buffer), v.op(SubScalar, now, last), 0))
		v.emit(instr(Copy, now).into(last))
	}
	return ahead
}

// leaps reports whether the term of a sum that changes most often does so by more than a constant. The processor follows a short step by itself.
func leaps(sum graph.Sum) bool {
	deepest := max(bits.Len64(uint64(sum.Deps()))-1, 0) / 2
	return slices.ContainsFunc(sum, func(t graph.Term) bool { return t.Degree() > 1 && graph.Sum{t}.Deps().On(deepest) })
}

// fetchAhead asks for the next run of an access. A long one in a row may lie across two lines of the cache.
func (v *vectoriser) fetchAhead(n *graph.Node, index value) {
	for _, p := range index.parts {
		if v.ahead[n] == 0 || !p.isRun() {
			return
		}
		if v.emit(v.at(Prefetch, v.ahead[n], v.first(p), 0)); v.kernel.HasRows() && v.Lanes == strip {
			v.emit(v.at(Prefetch, v.ahead[n], v.first(p), int32(v.Lanes-1)))
		}
	}
}
