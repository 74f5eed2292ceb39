// Package opt turns an entry into a graph and improves it. Each pass is a
// function from a graph to one with the same stores, bit for bit, and none keeps
// anything from one dispatch to the next.
package opt

import (
	"errors"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// ErrTooLarge is why an entry is left as it is.
var ErrTooLarge = errors.New("it is too large to inline")

// A Kernel is what an entry does for one plane of a tile.
type Kernel struct {
	*graph.Graph
	Layout
	Entry              *ir.Entry
	Plane, Row, Column *graph.Node
	Device             *graph.Node // when the plane is done
	Tables             []*ir.Table // the host passes these as buffers, after the entry's own and its shared memory

	watcher  *Watcher
	converts bool                        // it may have a conversion of a half
	assumed  map[*graph.Node]*graph.Node // what vector code may take some values to be, since the layout fits
}

// A Watcher follows the optimiser at work.
type Watcher struct {
	Fired map[string]int              // how often each rule has applied
	After func(pass string, k Kernel) // may be nil
}

// A Style is a way to run threads, which a kernel can be prepared for.
type Style uint8

// The styles.
const (
	Scalar Style = iota // one after another, in order
	Vector              // many side by side
)

// A pass improves a kernel. It may spoil the one that it is given.
type pass struct {
	name string
	run  func(Kernel) Kernel
}

var (
	commonPasses = []pass{
		{"dropUnread", Kernel.dropUnread},
		{"freeLoads", Kernel.freeLoads},
		{"spareNaNs", Kernel.spareNaNs},
		{"assumeWorkgroup", Kernel.assumeWorkgroup},
		{"clipThreads", Kernel.clipThreads},
		{"countLoops", Kernel.countLoops},
		{"splitRows", Kernel.splitRows},
		{"foldKnown", Kernel.foldKnown},
		{"moveThresholds", Kernel.moveThresholds},
		{"hoistLoops", Kernel.hoistLoops},
		{"fuseLoops", Kernel.fuseLoops},
		{"unrollToShare", Kernel.unrollToShare},
		{"mergeArms", Kernel.mergeArms},
		{"orderTests", Kernel.orderTests},
	}
	stylePasses = [...][]pass{
		Scalar: {
			{"convertHalves", func(k Kernel) Kernel { return k.convertHalves(Scalar) }},
			{"endRows", Kernel.endRows},
			{"stopEarly", Kernel.stopEarly},
			{"unroll", func(k Kernel) Kernel { return k.unroll(maxUnrolledScalar, maxUnrolled) }},
			{"orderIndices", Kernel.orderIndices},
			{"reduce", func(k Kernel) Kernel { return k.reduce(Scalar) }},
			{"tabulate", func(k Kernel) Kernel { return k.tabulate(Scalar) }},
			{"loadFirst", Kernel.loadFirst},
		},
		Vector: {
			{"convertHalves", func(k Kernel) Kernel { return k.convertHalves(Vector) }},
			{"flatten", Kernel.flatten},
			{"stopEarly", Kernel.stopEarly},
			{"turnRowsInside", Kernel.turnRowsInside},
			{"orderIndices", Kernel.orderIndices},
			{"reduce", func(k Kernel) Kernel { return k.reduce(Vector) }},
			{"pack", Kernel.pack},
			{"tabulate", func(k Kernel) Kernel { return k.tabulate(Vector) }},
			{"loadFirst", Kernel.loadFirst},
		},
	}
)

// Optimise inlines an entry and runs the passes that suit every style. The watcher may be nil.
func Optimise(entry *ir.Entry, watcher *Watcher) (Kernel, error) {
	k, err := inline(entry, watcher)
	if err != nil {
		return k, err
	}
	return k.apply([]pass{{"inline", func(k Kernel) Kernel { return k.rewrite(nil) }}}).apply(commonPasses), nil
}

// Check returns the error that [Optimise] would. Only inlining can fail, so no pass is run.
func Check(entry *ir.Entry) error {
	_, err := inline(entry, nil)
	return err
}

// For runs the passes that depend on the style, and leaves k fit for another.
// Afterwards no root is taken of a negative or of -0. No integer of 32 bits is divided by zero
// or made from a real that the processor would convert otherwise, so each operation on those is its own.
func (k Kernel) For(style Style) Kernel { return k.apply(stylePasses[style]) }

func (k Kernel) apply(passes []pass) Kernel {
	for _, p := range passes {
		if k = p.run(k); k.watcher != nil && k.watcher.After != nil {
			k.watcher.After(p.name, k)
		}
	}
	return k
}

func (k Kernel) rewrite(rule graph.Rule) Kernel {
	k.Device = k.Rewrite(k.Device, rule)
	return k
}

// substitute is for rules whose replacements are right only where they are used.
func (k Kernel) substitute(rule graph.Rule) Kernel {
	k.Device = k.Substitute(k.Device, rule)
	return k
}

// all returns the live nodes of one kind, inner loops before those around them.
func (k Kernel) all(kind graph.Kind) (nodes []*graph.Node) {
	for _, n := range k.Live(k.Device) {
		if n.Kind == kind {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func isRun(n *graph.Node) bool { return n.Kind == graph.Run }

func isDevice(n *graph.Node) bool { return n.Type == ir.Device }
