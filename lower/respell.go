package lower

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// A reading says which operands of an operation are unsigned. The others have their sign.
type reading struct {
	left, right bool
	power       bool // the right one is a power of two
}

// An edition is equal for the copies of a function that can be one.
type edition struct {
	fn    *ir.Func
	edits string
}

// respell returns fn or, if an operation that it reaches needs another spelling in this activation, a copy that has it.
func (k *kernel) respell(fn *ir.Func, at *activation) *ir.Func {
	readings, callees := map[*ir.Apply]reading{}, map[ir.Node]*ir.Func{}
	var edits strings.Builder
	for n := range fn.Body.Nodes() {
		if a, ok := n.(*ir.Apply); ok {
			if r, needed := k.read(a, at); needed {
				readings[a] = r
				fmt.Fprintf(&edits, "%p %v ", a, r)
			}
		} else if inner := at.calls[n]; inner != nil {
			if callee := k.respell(ir.Callee(n), inner); callee != ir.Callee(n) {
				callees[n] = callee
				fmt.Fprintf(&edits, "%p %p ", n, callee)
			}
		}
	}
	key := edition{fn, edits.String()}
	if key.edits == "" {
		return fn
	} else if k.editions[key] != nil {
		return k.editions[key]
	}
	respelt := fn.Copy(func(original, copied ir.Node) ir.Node {
		switch n := copied.(type) {
		case *ir.Apply:
			if r, needed := readings[original.(*ir.Apply)]; needed {
				return k.unsigned(n, r)
			}
		case *ir.Invoke:
			n.Func = cmp.Or(callees[original], n.Func)
		case *ir.Call:
			n.Func = cmp.Or(callees[original], n.Func)
		default:
		}
		return copied
	})
	k.editions[key], k.barriers[respelt] = respelt, k.barriers[fn]
	return respelt
}

// read returns how the operands of a are to be read, and whether that needs another spelling.
func (k *kernel) read(a *ir.Apply, at *activation) (r reading, needed bool) {
	operands, seen := at.operands[a]
	if !seen || !operands[0].isLargeWord() && !operands[1].isLargeWord() {
		return r, false
	}
	for _, s := range operands {
		pos := cmp.Or(at.caller, a.Pos)
		switch {
		case !s.within(anyUnsigned()) && !s.within(anyOf(ir.I32)):
			k.faults.Errorf(pos, "this needs the sign of a number that is computed from an unsigned word, and that may not fit in 32 bits").
				Suggest("bound it first, with bit-and or int-mod on the word; to have it wrap, mask the result with #FFFFFFFF; " +
					"or load the word with device-load, which gives it a sign. Go has Codex's own Integers with -width 64")
			return r, false
		case s.lo == s.hi && s.hi < 0:
			k.faults.Errorf(pos, "the other operand is an unsigned word, so 32 bits cannot tell whether this means %d or %d", int32(s.hi), uint32(int32(s.hi))).
				Suggest("if you mean the bits, write #%08X", uint32(int32(s.hi)))
			return r, false
		}
	}
	r = reading{operands[0].lo >= 0, operands[1].lo >= 0, operands[1].isPower()}
	return r, a.Op != ir.ShrU && (a.Op != ir.Eq && a.Op != ir.Ne || r.left != r.right)
}

// unsigned spells a for operands of which at least one is unsigned. The helpers are in the built-in DeviceEffect.
func (k *kernel) unsigned(a *ir.Apply, r reading) ir.Expr {
	x, y := a.Args[0], a.Args[len(a.Args)-1]
	integer := func(op ir.Op, args ...ir.Expr) ir.Expr { return apply(op, ir.I32, a.Pos, args...) }
	// With their top bits flipped, unsigned words are in the order of signed ones.
	flip := func(e ir.Expr) ir.Expr {
		return integer(ir.Xor, e, ir.Literal{Type: ir.I32, Value: ir.I32.Int(math.MinInt32), Hex: true})
	}
	word, other, zero := x, y, k.intLiteral(0)
	if !r.left {
		word, other = y, x
	}
	switch op := a.Op; {
	case op == ir.Abs:
		return x
	case op == ir.Shr:
		return integer(ir.ShrU, x, y)
	case op == ir.Convert:
		return k.invokeBuiltin("unsigned-to-real", a.Pos, x)
	case op == ir.Div, op == ir.Rem:
		return k.unsignedDivision(a, r)
	case r.left && r.right && op.IsComparison():
		return apply(op, ir.Bool, a.Pos, flip(x), flip(y))
	case r.left && r.right:
		return flip(integer(op, flip(x), flip(y)))
	case op == ir.Max:
		return flip(integer(op, flip(word), flip(integer(op, other, zero))))
	case op == ir.Min:
		return k.invokeBuiltin("unsigned-min", a.Pos, word, other)
	case op.IsComparison() && r.left:
		return apply(op, ir.Bool, a.Pos, k.invokeBuiltin("unsigned-order", a.Pos, word, other), zero)
	case op.IsComparison():
		return apply(op, ir.Bool, a.Pos, zero, k.invokeBuiltin("unsigned-order", a.Pos, word, other))
	default:
		panic(diag.Unhandled(op))
	}
}

func (k *kernel) unsignedDivision(a *ir.Apply, r reading) ir.Expr {
	x, y := a.Args[0], a.Args[1]
	switch n, known := constant(y); {
	case r.left && r.power && a.Op == ir.Rem && known:
		return apply(ir.And, ir.I32, a.Pos, x, k.intLiteral(int(n)-1))
	case r.left && r.power && a.Op == ir.Rem:
		return apply(ir.And, ir.I32, a.Pos, x, apply(ir.Sub, ir.I32, a.Pos, y, k.intLiteral(1)))
	case r.left && r.power && known:
		return apply(ir.ShrU, ir.I32, a.Pos, x, k.intLiteral(bits.TrailingZeros32(uint32(n))))
	case r.left && r.power:
		return k.invokeBuiltin("unsigned-div-by-power", a.Pos, x, y)
	case !r.left:
		return k.invokeBuiltin(a.Op.String()+"-by-unsigned", a.Pos, x, y)
	case r.right:
		return k.invokeBuiltin("unsigned-"+a.Op.String(), a.Pos, x, y)
	}
	return k.invokeBuiltin("unsigned-"+a.Op.String()+"-by-signed", a.Pos, x, y)
}

func (k *kernel) invokeBuiltin(name string, pos diag.Pos, args ...ir.Expr) ir.Expr {
	c := call{pos: pos}
	c.def = k.library.Defs[slices.IndexFunc(k.library.Defs, func(def *typed.Def) bool { return def.Name == name })]
	for _, arg := range args {
		c.args = append(c.args, scalar{expr: arg})
	}
	return &ir.Invoke{Func: k.helper(c).fn, Args: args, Pos: pos}
}
