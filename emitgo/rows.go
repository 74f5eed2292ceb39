package emitgo

import (
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/internal/ir"
)

// RowWidth returns the width by which an entry divides its gid into a row and
// a column: a number or else a uniform. Both are zero if it has none.
func RowWidth(entry *ir.Entry) (fixed int, uniform *ir.Var) {
	kernel, err := opt.Optimise(entry)
	switch {
	case err != nil:
		return 0, nil
	case kernel.Layout.WidthWord >= opt.WordUniforms:
		return 0, entry.Uniforms()[kernel.Layout.WidthWord-opt.WordUniforms]
	}
	return kernel.Layout.Width, nil
}
