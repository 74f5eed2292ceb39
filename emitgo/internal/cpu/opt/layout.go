package opt

import (
	"math"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// An Arrangement says what a kernel's planes, rows and columns are.
type Arrangement uint8

// The arrangements.
const (
	Line   Arrangement = iota // digits of gid
	Grid                      // a thread's z, y and x in the whole dispatch
	Groups                    // a plane is a workgroup
)

// A Layout says how the host lays threads out. It computes the nodes once for each
// dispatch; type cxShape of package support says what they mean.
type Layout struct {
	Arrangement
	Fits, Threads, Columns, Middle, Rows *graph.Node
}

// HasRows reports whether a plane may have several rows.
func (k Kernel) HasRows() bool { return k.Row.Range.Hi > 0 }

// RowsInside reports whether a sweep runs down the rows for each few columns.
func (k Kernel) RowsInside() bool { return k.Row.Depth() > k.Column.Depth() }

// hostComputes reports whether n is integer arithmetic on what a dispatch is given.
// The host's code does not go through reduce, which spells out the edge cases of reals.
func hostComputes(n *graph.Node) bool {
	return n.Deps == 0 && !slices.ContainsFunc(append(graph.Reach(n, 0), n), func(m *graph.Node) bool {
		return m.Type.IsReal() || m.Kind != graph.Const && m.Kind != graph.Word && m.Kind != graph.Apply && m.Kind != graph.Resize
	})
}

// A place is where a thread stands in its dispatch, by axis.
type place struct {
	thread, block, blockDim, gridDim, threads [3]*graph.Node

	gid  *graph.Node
	runs *graph.Node // false for a thread that only fills up its workgroup
}

// inputs lays the threads out, and returns the entry's arguments and whether the thread runs.
func (in *inliner) inputs() (args []*graph.Node, runs *graph.Node) {
	p := place{runs: in.Bool(true)}
	for axis := range 3 {
		p.blockDim[axis] = in.Word(tile.Workgroup, axis, ir.I32, graph.Between(1, ir.MaxWorkgroup))
		p.gridDim[axis] = in.Word(tile.Groups, axis, ir.I32, graph.Between(1, math.MaxInt32))
		p.threads[axis] = in.Word(tile.Threads, axis, ir.I32, graph.Between(1, math.MaxInt32))
	}
	in.Layout = Layout{Fits: in.Bool(true), Threads: p.threads[0], Columns: in.Int(0), Middle: in.Int(1), Rows: in.Int(0)}
	switch {
	case in.Entry.Barrier || in.Entry.Shared != nil:
		in.placeInGroups(&p)
	case in.Entry.Axes:
		in.placeInGrid(&p)
	default:
		in.axes(0, 0, math.MaxInt32-1)
		p.gid = in.Column
		p.block[0], p.thread[0] = in.divide(p.gid, p.blockDim[0])
	}
	indices := map[ir.Source][3]*graph.Node{
		ir.Gid: {p.gid}, ir.ThreadIndex: p.thread, ir.BlockIndex: p.block, ir.BlockDim: p.blockDim, ir.GridDim: p.gridDim,
	}
	uniforms := 0
	for i, param := range ir.Data(in.Entry.Func.Params) {
		if input := in.Entry.Inputs[i]; input.Source != ir.Uniform {
			args = append(args, in.as(param.Type, indices[input.Source][input.Axis]))
			continue
		}
		args = append(args, in.uniform(uniforms, param.Type))
		uniforms += tile.Words(param.Type)
	}
	return args, p.runs
}

func (in *inliner) uniform(index int, t ir.Type) *graph.Node {
	if t == ir.Bool {
		return in.Apply(ir.Ne, in.Word(tile.Uniforms, index, ir.I32, graph.Between(0, 1)), in.Int(0))
	}
	return in.Word(tile.Uniforms, index, t, graph.Any(t))
}

// axes makes the kernel's counters, given the last value that each can have.
func (k *Kernel) axes(plane, row, column int64) {
	k.Plane = k.Axis(tile.Plane, graph.PlaneDepth, plane)
	k.Row, k.Column = k.Axis(tile.Row, k.Outer, row), k.Axis(tile.Column, k.Inner, column)
}

// placeInGrid pays no heed to workgroups, since their threads share nothing.
func (in *inliner) placeInGrid(p *place) {
	in.axes(math.MaxInt32-1, math.MaxInt32-1, math.MaxInt32-1)
	in.Arrangement, in.Columns, in.Rows = Grid, p.threads[0], p.threads[1]
	in.Threads = in.Apply(ir.Mul, in.Apply(ir.Mul, p.threads[0], p.threads[1]), p.threads[2])
	for axis, counter := range []*graph.Node{in.Column, in.Row, in.Plane} {
		p.block[axis], p.thread[axis] = in.divide(counter, p.blockDim[axis])
	}
}

// placeInGroups makes each workgroup a plane. Without axes it is one row, which splitRows may cut up.
func (in *inliner) placeInGroups(p *place) {
	in.Arrangement, in.Columns, in.Rows = Groups, p.blockDim[0], in.Apply(ir.Mul, p.blockDim[1], p.blockDim[2])
	axes := 1
	if in.Entry.Axes {
		axes = 3
		in.axes(math.MaxInt32-1, ir.MaxWorkgroup-1, ir.MaxWorkgroup-1)
		in.seat = in.Apply(ir.Add, in.Apply(ir.Mul, in.Row, p.blockDim[0]), in.Column)
		p.thread[2], p.thread[1] = in.divide(in.Row, p.blockDim[1])
		rest, x := in.divide(in.Plane, p.gridDim[0])
		p.block[0] = x
		p.block[2], p.block[1] = in.divide(rest, p.gridDim[1])
		in.assumeFlat(p)
	} else {
		in.axes(math.MaxInt32-1, 0, ir.MaxWorkgroup-1)
		in.seat, p.block[0] = in.Column, in.Plane
	}
	p.thread[0] = in.Column
	for axis := range axes {
		first := in.Apply(ir.Mul, p.block[axis], p.blockDim[axis])
		if p.gid = in.Apply(ir.Add, first, p.thread[axis]); in.Entry.Chapter.Wide { // The last workgroup may reach past 2^31.
			p.gid = in.Apply(ir.Add, in.Apply(ir.Mul, in.Widen(p.block[axis]), in.Widen(p.blockDim[axis])), in.Widen(p.thread[axis]))
		}
		if !in.Entry.Barrier {
			p.runs = in.Apply(ir.And, p.runs, in.Apply(ir.Lt, p.thread[axis], in.Apply(ir.Sub, p.threads[axis], first)))
		}
	}
}

// assumeFlat lets vector code take it that a workgroup has no length on the last
// axes, if the kernel never asks where it stands on them.
func (in *inliner) assumeFlat(p *place) {
	asks := func(axis int) bool {
		return slices.Contains(in.Entry.Inputs, ir.Input{Source: ir.ThreadIndex, Axis: axis})
	}
	switch {
	case asks(2):
	case asks(1):
		in.Fits = in.Apply(ir.Eq, p.blockDim[2], in.Int(1))
		in.assumed = map[*graph.Node]*graph.Node{p.thread[1]: in.Row, p.thread[2]: in.Int(0)}
	default:
		in.Fits = in.Apply(ir.Eq, in.Rows, in.Int(1))
		in.assumed = map[*graph.Node]*graph.Node{in.Row: in.Int(0)}
	}
}

func (in *inliner) divide(a, b *graph.Node) (quotient, remainder *graph.Node) {
	return in.Apply(ir.Div, a, b), in.Apply(ir.Rem, a, b)
}

// flatten puts in what assumeFlat allows.
func (k Kernel) flatten() Kernel {
	if k.assumed == nil {
		return k
	}
	k.Fire("a workgroup is taken to be flat")
	if k = k.substitute(graph.Replacing(k.assumed)); k.assumed[k.Row] != nil {
		k.Row = k.Axis(tile.Row, k.Outer, 0)
	}
	return k
}

// assumeWorkgroup lets a kernel that computes its gid from the entry's own size
// of workgroup have that size, so that the gid is seen for what it is.
func (k Kernel) assumeWorkgroup() Kernel {
	if k.Arrangement != Line {
		return k
	}
	usual, algebra := k.Int(int64(k.Entry.Workgroup)), graph.Algebra{}
	live := k.Live(k.Device)
	at := slices.IndexFunc(live, func(n *graph.Node) bool {
		return n.Is(ir.Div) && n.Args[0] == k.Column && n.Args[1].Name == tile.Workgroup
	})
	if at < 0 {
		return k
	}
	block, size := live[at], live[at].Args[1]
	gid := algebra.Of(k.Apply(ir.Add, k.Apply(ir.Mul, block, usual), k.Apply(ir.Rem, k.Column, size)))
	isGid := func(n *graph.Node) bool { return n.Is(ir.Add) && n.Type == ir.I32 && slices.Equal(algebra.Of(n), gid) }
	if !slices.ContainsFunc(live, isGid) {
		return k
	}
	k.Fire("the workgroup is taken to be the entry's own")
	k.Fits = k.Apply(ir.Eq, size, usual)
	return k.substitute(func(_ *graph.Rewriter, n *graph.Node) *graph.Node {
		if n == size {
			return usual
		} else if isGid(n) {
			return k.Column
		}
		return nil
	})
}
