package opt

import (
	"math"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// A place is where a thread stands in its dispatch, by axis.
type place struct {
	thread, block, blockDim, gridDim [3]*graph.Node
	gid                              *graph.Node
	runs                             *graph.Node // false for a thread that only fills up its workgroup
}

// inputs lays the threads out, and returns the entry's arguments and whether the thread runs.
func (in *inliner) inputs() (args []*graph.Node, runs *graph.Node) {
	var p place
	for axis := range 3 {
		p.blockDim[axis] = in.Word(WordWorkgroup+axis, ir.I32, graph.Between(1, MaxWorkgroup))
		p.gridDim[axis] = in.Word(WordGroups+axis, ir.I32, graph.Between(1, math.MaxInt32))
	}
	if in.entry.Axes || in.entry.Barrier || in.entry.Shared != nil {
		in.placeInGroups(&p)
	} else {
		in.placeInLine(&p)
	}
	indices := map[ir.Source][3]*graph.Node{
		ir.Gid: {p.gid}, ir.ThreadIndex: p.thread, ir.BlockIndex: p.block, ir.BlockDim: p.blockDim, ir.GridDim: p.gridDim,
	}
	uniforms := 0
	for i, param := range ir.Data(in.entry.Func.Params) {
		if input := in.entry.Inputs[i]; input.Source != ir.Uniform {
			args = append(args, indices[input.Source][input.Axis])
			continue
		}
		args = append(args, in.uniform(WordUniforms+uniforms, param.Type))
		uniforms++
	}
	return args, p.runs
}

func (in *inliner) uniform(word int, t ir.Type) *graph.Node {
	if t == ir.Bool {
		return in.Apply(ir.Ne, in.Word(word, ir.I32, graph.Between(0, 1)), in.Int(0))
	}
	return in.Word(word, t, graph.Any(t))
}

// placeInLine puts all the threads in one row, which splitRows may then cut up.
func (in *inliner) placeInLine(p *place) {
	in.Row, in.Column = in.Counter(graph.RowDepth, 0), in.Counter(graph.ColumnDepth, math.MaxInt32-1)
	p.gid, p.runs = in.Column, in.Bool(true)
	p.block[0], p.thread[0] = in.divide(p.gid, p.blockDim[0])
}

// placeInGroups makes each workgroup a row.
func (in *inliner) placeInGroups(p *place) {
	in.Layout.Groups = true
	in.Row, in.Column = in.Counter(graph.RowDepth, math.MaxInt32-1), in.Counter(graph.ColumnDepth, MaxWorkgroup-1)
	axes := 1
	if in.entry.Axes {
		axes = 3
	}
	p.block[0], p.thread[0], p.runs = in.Row, in.Column, in.Bool(true)
	for axis := range axes {
		if axis+1 < axes {
			p.block[axis+1], p.block[axis] = in.divide(p.block[axis], p.gridDim[axis])
			p.thread[axis+1], p.thread[axis] = in.divide(p.thread[axis], p.blockDim[axis])
		}
		p.gid = in.Apply(ir.Add, in.Apply(ir.Mul, p.block[axis], p.blockDim[axis]), p.thread[axis])
		if !in.entry.Barrier {
			threads := in.Word(WordThreads+axis, ir.I32, graph.Between(1, math.MaxInt32))
			left := in.Apply(ir.Sub, threads, in.Apply(ir.Mul, p.block[axis], p.blockDim[axis]))
			p.runs = in.Apply(ir.And, p.runs, in.Apply(ir.Lt, p.thread[axis], left))
		}
	}
}

func (in *inliner) divide(a, b *graph.Node) (quotient, remainder *graph.Node) {
	return in.Apply(ir.Div, a, b), in.Apply(ir.Rem, a, b)
}
