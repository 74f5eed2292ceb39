// Package graph is the optimiser's form of a kernel: one entry, inlined whole,
// as a graph of values with no control flow but loops.
//
// Every operation of the IR is total, so a value can be computed anywhere. An
// if is therefore only a select of each value that it yields, and the device is
// one of those values. Package schedule finds the branches again, from which
// arms need which values. What may not run early, such as a store or a loop,
// lists the conditions under which it runs.
//
// Nodes are made through a [Graph], which simplifies them and gives equal
// expressions one node. A node records the loops that it depends on, and is
// computed just inside the deepest of them, so nothing needs hoisting.
//
// # Loops
//
// From the outside in, a kernel's loops are:
//
//   - one over the planes of a tile of threads;
//   - those of the source that hold a barrier, which a workgroup runs as one;
//   - the two of a [Sweep], over a plane's rows and columns in either order;
//   - the source's other loops, which each thread runs for itself.
//
// A plane has a chain of devices, whose links are sweeps. Inside each sweep a
// thread has a chain of its own. A barrier is only the gap between two sweeps.
package graph

import (
	"math/bits"

	"github.com/codexgen/codexgen/internal/ir"
)

// A Kind says what a node computes.
type Kind uint8

// The kinds of node, with their arguments.
const (
	Const      Kind = iota // Value
	Word                   // element Index of the tile's field Name
	Apply                  // Op on Args
	MulHigh                // the high half of the signed product of two integers
	Log2                   // (x): the place of the highest bit of x, which has one and is the same in all threads
	Reciprocal             // (d, s): the low half of 2^(32+s) / d, with d likewise, and unsigned
	Resize                 // (x): an integer in the other width: the nearest if Op is Convert, and the low bits if it is Bits
	FromHalf               // (bits): the real that a binary16 is. Until a style is chosen, it and the next take the same value, spelled otherwise
	ToHalf                 // (x): the nearest binary16 to a real, or before then to its bits
	Counter                // the plane, row or column, as Name says, or else the turn of a loop, from 0
	Var                    // variable number Index of Loop, at the start of a turn
	Run                    // runs Loop
	Final                  // (run): variable number Index when the loop has ended
	Fetch                  // (run, counter): record number Index of a table
	Start                  // the device as a plane, or a thread of one sweep, finds it
	Load                   // (index) of a Buffer that nothing stores to, or (index, device) as the device has it
	Wait                   // (load, device): the device once the load, or a run that loads, is done
	Store                  // (index, value, device), under Guard
	Atomic                 // (index, value, device), or for a swap (index, value, device, expected), under Guard
	Old                    // (atomic): the word that it found, or 0
	Sweep                  // (device, start, end) or (device, start, end, columns): takes each thread from start to end, under Guard
)

// Flags are the facts about a kind of node that passes go by.
type Flags uint8

// The flags.
const (
	Given  Flags = 1 << iota // what is around the node gives it, so nothing computes it
	Writes                   // it changes memory
	Nests                    // it runs a loop, so some of its operands lie deeper than it does
)

var kinds = [...]struct {
	name  string
	flags Flags
	cost  int
}{
	Const:      {"const", Given, 0},
	Word:       {"word", 0, 0},
	Apply:      {"apply", 0, 1},
	MulHigh:    {"mulhigh", 0, 5},
	Log2:       {"log2", 0, 1},
	Reciprocal: {"reciprocal", 0, 10},
	Resize:     {"resize", 0, 0},
	FromHalf:   {"fromhalf", 0, 1},
	ToHalf:     {"tohalf", 0, 1},
	Counter:    {"counter", Given, 0},
	Var:        {"var", Given, 0},
	Run:        {"run", Nests, 50},
	Final:      {"final", 0, 0},
	Fetch:      {"fetch", 0, 1},
	Start:      {"start", Given, 0},
	Load:       {"load", 0, 5},
	Wait:       {"wait", 0, 0},
	Store:      {"store", Writes, 50},
	Atomic:     {"atomic", Writes, 50},
	Old:        {"old", 0, 0},
	Sweep:      {"sweep", Writes | Nests, 50},
}

func (k Kind) String() string { return kinds[k].name }

// Has reports whether nodes of kind k have any of the flags.
func (k Kind) Has(flags Flags) bool { return kinds[k].flags&flags != 0 }

// A Node is a value.
type Node struct {
	ID     int32 // dense, and above those of its Args
	Kind   Kind
	Op     ir.Op
	Update ir.AtomicOp
	Half   bool // of an access: it takes its buffer for an array of 16 bits
	Type   ir.Type
	Index  int32
	Name   string
	Value  ir.Value
	Args   []*Node
	Buffer *Buffer
	Guard  []Cond
	Loop   *Loop
	Turns  *Node // of a loop's Counter: how many it takes, unsigned and not 0; nil if only tests end it
	Deps   Deps
	Range  Range
	Origin *Origin // what it is a part of; if equal expressions have several, the first
	Named  bool    // it is the whole value of that
}

// A Buffer is an array of words, outside which a load gives zero and a store does nothing.
// An access of an integer of 64 bits takes it for an array of those.
type Buffer struct {
	Index int // among the buffers that the host passes, or among the private ones
	Owner Owner
	Name  string // in the source; a private one has none

	Atomic bool // other threads may change it at any time
}

// An Owner says whose memory a buffer is.
type Owner uint8

// The owners.
const (
	Dispatch  Owner = iota
	Workgroup       // zeroed for each plane
	Private         // a word for each thread of a workgroup, which carries a value between sweeps
)

// A Loop sets its variables to Init and then, for as long as every one of While
// holds, to Next. It runs only where all of Guard hold. If its Counter has Turns,
// it also ends after that many. Where any of Entry fails it takes no turn, and its variables stay as they began.
//
// A table is a loop with no variables, which keeps its Records for every value of its Counter.
type Loop struct {
	Depth               int
	Within              Deps // the loops that it must stay inside, because it may never end
	Guard, Entry, While []Cond
	Counter             *Node
	Vars, Init, Next    []*Node
	Records             []*Node
}

// The depths that every kernel has alike. Those of the sweeps are the [Graph]'s.
const (
	PlaneDepth = 1
	MaxDepth   = 31
)

// Deps is the set of enclosing loops that a value depends on. Each depth has one
// bit for the loop's counter and one for the rest of its state.
type Deps uint64

// StateDeps holds the [StateDep] of every depth.
const StateDeps Deps = 0xaaaa_aaaa_aaaa_aaaa

// CounterDep is the dependence on the counter of the loop at depth.
func CounterDep(depth int) Deps { return 1 << (2 * depth) }

// StateDep is the dependence on the variables or effects of the loop at depth.
func StateDep(depth int) Deps { return 2 << (2 * depth) }

// Outside returns the part of d that lies outside the loop at depth.
func (d Deps) Outside(depth int) Deps { return d & (CounterDep(depth) - 1) }

// From returns the part of d that lies at depth or deeper.
func (d Deps) From(depth int) Deps { return d &^ d.Outside(depth) }

// On reports whether d has any dependence on the loop at depth.
func (d Deps) On(depth int) bool { return d&(CounterDep(depth)|StateDep(depth)) != 0 }

// Depth returns the depth of the loop whose body computes n, or 0 if none does.
func (n *Node) Depth() int { return max(bits.Len64(uint64(n.Deps))-1, 0) / 2 }

// Is reports whether n applies op.
func (n *Node) Is(op ir.Op) bool { return n.Kind == Apply && n.Op == op }

// IsZero reports whether n is the constant with no bit set.
func (n *Node) IsZero() bool { return n.Kind == Const && n.Value == 0 }

// IsAccess reports whether n is a load, a store or an atomic, whose first argument is an index.
func (n *Node) IsAccess() bool { return n.Buffer != nil }

// Element returns the type of what an access loads or stores.
func (n *Node) Element() ir.Type {
	if n.Kind == Store || n.Kind == Atomic {
		return n.Args[1].Type
	}
	return n.Type
}

// Int returns the value of n if it is an integer constant of 32 bits.
func (n *Node) Int() (value int64, ok bool) {
	return n.Value.Int(), n.Kind == Const && n.Type == ir.I32
}

// FixedTurns returns how many turns the loop with this counter is allowed, if that is a constant. The counter may be nil.
func FixedTurns(counter *Node) (turns int64, ok bool) {
	if counter == nil || counter.Turns == nil {
		return 0, false
	}
	turns, ok = counter.Turns.Int()
	return int64(uint32(turns)), ok
}

// LikelyTurns is for estimates of work: the turns of a loop with this counter, or a guess.
func LikelyTurns(counter *Node) int {
	if turns, ok := FixedTurns(counter); ok {
		return int(min(turns, 1<<20))
	}
	return 64
}

// Operands calls visit for each node that n reads, which for a loop includes its body.
func (n *Node) Operands(visit func(*Node)) {
	for _, arg := range n.Args {
		visit(arg)
	}
	for _, c := range n.Guard {
		visit(c.Node)
	}
	if n.Kind != Run {
		return
	}
	n.Loop.controls(visit)
	for _, nodes := range [][]*Node{n.Loop.Init, n.Loop.Next} {
		for _, node := range nodes {
			visit(node)
		}
	}
}

// controls visits what l needs whichever of its variables are read.
func (l *Loop) controls(visit func(*Node)) {
	for _, c := range l.Guard {
		visit(c.Node)
	}
	for _, c := range l.Entry {
		visit(c.Node)
	}
	if l.Counter != nil && l.Counter.Turns != nil {
		visit(l.Counter.Turns)
	}
	for _, c := range l.While {
		visit(c.Node)
	}
	for _, record := range l.Records {
		visit(record)
	}
}

// Reach returns what root needs, of the nodes at depth or deeper.
func Reach(root *Node, depth int) (reached []*Node) {
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if n.Depth() >= depth && !seen[n] {
			seen[n], reached = true, append(reached, n)
			n.Operands(visit)
		}
	}
	root.Operands(visit)
	return reached
}

// Cost estimates the work of n alone, in simple vector instructions.
func (n *Node) Cost() int {
	switch {
	case n.Is(ir.Div) && n.Type.IsInt():
		return 30
	case n.Is(ir.Div), n.Is(ir.Sqrt):
		return 10
	case n.Is(ir.Bits), n.Is(ir.FromBits):
		return 0
	}
	return kinds[n.Kind].cost
}
