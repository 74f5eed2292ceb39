package lower

import (
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// maxExportSteps is the share of one constant. All of a chapter's have [maxSteps] between them.
const maxExportSteps = 1 << 14

// exportsOf returns the constants of a chapter that are one finite scalar. No entry need reach
// them, so one that is refused or takes long to work out is no fault, and is passed over.
func exportsOf(source *typed.Chapter, w widths) (exports []ir.Export) {
	left := maxSteps
	for _, def := range source.Defs {
		t, isScalar := w.scalarType(def.Result)
		if !isScalar || def.Device || len(def.Params) > 0 {
			continue
		}
		k := newChapter(w, typed.Watches{}).kernelFor(def)
		start := maxSteps - min(left, maxExportSteps)
		k.steps = start
		if v, ok := k.foldWithinLimits().(scalar); ok {
			literal, _ := v.expr.(ir.Literal)
			if literal.Value, _ = constant(v.expr); literal.Value.IsFinite(t) {
				literal.Type = t
				exports = append(exports, ir.Export{Name: def.Name, Doc: def.Prose, Literal: literal})
			}
		}
		if left -= k.steps - start; left <= 0 {
			break
		}
	}
	return exports
}

// foldWithinLimits is like [kernel.fold], and also returns nil after an overrun.
func (k *kernel) foldWithinLimits() value {
	defer func() {
		if reason := recover(); reason != nil {
			if _, isOverrun := reason.(*diag.Diagnostic); !isOverrun {
				panic(reason)
			}
		}
	}()
	return k.fold()
}
