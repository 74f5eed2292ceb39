package graph

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// LoadUnit is [Graph.Load] for any unit, which the index counts. A half has no sign.
func (g *Graph) LoadUnit(unit ir.Unit, b *Buffer, index, device *Node) *Node {
	switch unit {
	case ir.Word:
		return g.Load(b, index, device)
	case ir.Double:
		return g.LoadAs(ir.I64, b, index, device)
	case ir.Half:
		return g.load(Node{Type: ir.I32, Buffer: b, Half: true, Range: Between(0, 0xffff)}, index, device)
	default:
		panic(diag.Unhandled(unit))
	}
}

func (g *Graph) load(n Node, index, device *Node) *Node {
	n.Kind = Load
	which := uint64(n.Buffer.Index)<<8 | uint64(n.Buffer.Owner)<<1 | uint64(ir.FromBool(n.Half))
	if device == nil {
		return g.intern(n, which, index)
	}
	return g.intern(n, which, index, device)
}

// StoreHalf is [Graph.Store] for the low 16 bits of value. The index counts halves.
func (g *Graph) StoreHalf(b *Buffer, index, value, device *Node, guard []Cond) *Node {
	store := g.Store(b, index, value, device, guard)
	store.Half = true
	return store
}

// Atomic returns the device after op has changed a word of b, where guard holds. Expected is nil but for a swap.
func (g *Graph) Atomic(op ir.AtomicOp, b *Buffer, index, expected, value, device *Node, guard []Cond) *Node {
	args := []*Node{index, value, device}
	if expected != nil {
		args = append(args, expected)
	}
	return g.add(Node{Kind: Atomic, Type: ir.Device, Update: op, Buffer: b, Args: args, Guard: guard})
}

// Old returns the word that an atomic found.
func (g *Graph) Old(atomic *Node) *Node {
	return g.intern(Node{Kind: Old, Type: atomic.Element(), Range: Any(atomic.Element())}, 0, atomic)
}

// AccessLike returns an access that does what old does, with other arguments and another guard.
func (g *Graph) AccessLike(old *Node, guard []Cond, args ...*Node) *Node {
	if old.Kind != Load {
		return g.add(Node{Kind: old.Kind, Type: ir.Device, Half: old.Half, Update: old.Update, Buffer: old.Buffer, Args: slices.Clone(args), Guard: guard})
	}
	var device *Node
	if len(args) > 1 {
		device = args[1]
	}
	if old.Half {
		return g.LoadUnit(ir.Half, old.Buffer, args[0], device)
	}
	return g.LoadAs(old.Type, old.Buffer, args[0], device)
}

// IsOrdinary reports whether an access moves a whole word, which no other thread may change meanwhile.
func (n *Node) IsOrdinary() bool { return !n.Half && !n.Buffer.Atomic }

// AddressShift returns how far a byte address is shifted to give the index of an access of 32 bits or less.
func (n *Node) AddressShift() int64 {
	if n.Half {
		return 1
	}
	return 2
}

// Unscaled returns x if index is x << shift >> shift, as for a byte address, and otherwise index.
func Unscaled(index *Node, shift int64) *Node {
	is := func(n *Node, op ir.Op, operand int64) bool {
		return n.Is(op) && n.Args[1].Kind == Const && n.Args[1].Value.Int() == operand
	}
	if is(index, ir.Shr, shift) && (is(index.Args[0], ir.Shl, shift) || is(index.Args[0], ir.Mul, 1<<shift)) {
		return index.Args[0].Args[0]
	}
	return index
}

// Address returns the index of an access, less the shifts that leave only the low bits of one that comes
// from a byte address. The two are equal wherever either lies within [tile.MaxAddressed] words.
func (n *Node) Address() *Node {
	if n.Buffer.Owner == Private || n.Element() != ir.I32 {
		return n.Args[0]
	}
	return Unscaled(n.Args[0], n.AddressShift())
}

// Conversion returns a [FromHalf] or a [ToHalf] of x. Spelled is the same value by other operations, or nil.
func (g *Graph) Conversion(kind Kind, x, spelled *Node) *Node {
	n := Node{Kind: kind, Type: ir.I32, Range: Between(0, 0xffff)}
	if kind == FromHalf {
		n.Type, n.Range = ir.F32, Any(ir.F32)
	}
	switch {
	case spelled == nil:
		return g.intern(n, 0, x)
	case x.Kind == Const:
		return spelled
	}
	return g.intern(n, 0, x, spelled)
}
