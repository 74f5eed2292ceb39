package opt

import (
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/ir"
)

// conversions holds the built-in definitions that vector code has an instruction for.
var conversions = map[string]graph.Kind{"half-to-real": graph.FromHalf, "bits-to-half": graph.ToHalf}

// converted returns the result of a call of f, marked as a conversion if it is one.
func (in *inliner) converted(f *ir.Func, args []*graph.Node, result *graph.Node) *graph.Node {
	kind, ok := conversions[f.Name]
	if !ok || !f.Builtin || in.err != nil || in.Entry.Chapter.Wide {
		return result
	}
	in.converts = true
	return in.Conversion(kind, args[0], result)
}

// convertHalves leaves each conversion in the one form that a style has.
func (k Kernel) convertHalves(style Style) Kernel {
	converts := func(n *graph.Node) bool { return n.Kind == graph.FromHalf || n.Kind == graph.ToHalf }
	if !k.converts {
		return k
	}
	return k.rewrite(func(r *graph.Rewriter, n *graph.Node) *graph.Node {
		switch {
		case !converts(n):
			return nil
		case style == Scalar:
			return r.New(n.Args[1])
		case n.Kind == graph.FromHalf:
			return r.By("an instruction widens a half", r.Conversion(n.Kind, r.Apply(ir.And, r.New(n.Args[0]), r.Int(0xffff)), nil))
		}
		const quietNaN = 0x7fc00000 // which gives the one NaN that a chapter sees
		x := r.Apply(ir.FromBits, r.New(n.Args[0]))
		x = r.Select(r.Apply(ir.Eq, x, x), x, r.Const(ir.F32, quietNaN))
		return r.By("an instruction rounds to a half", r.Conversion(n.Kind, x, nil))
	})
}

// Addressed reports whether the kernel takes some buffer of the host's by byte addresses or by halves.
// Its vector code is then right only for buffers of up to [tile.MaxAddressed] words.
func (k Kernel) Addressed() bool {
	return slices.ContainsFunc(k.Live(k.Device), func(n *graph.Node) bool {
		return n.IsAccess() && n.Buffer.Owner == graph.Dispatch && (n.Half || n.Address() != n.Args[0])
	})
}
