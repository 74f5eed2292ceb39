package vet

import (
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// checkWatch checks a value against what the source declares of it.
func (b *bench) checkWatch(t *eval.Thread, w *ir.Watch) {
	switch n := b.pass.wide.Value(t, w.Form.Scalar).Int(); {
	case w.Kind == ir.WatchBounds && (n < w.Low || n > w.High) && b.findings.isNew(outOfRange, w.Pos):
		b.findings.add(outOfRange, t.Number, diag.Errorf(w.Pos, "out of range: in %s, %d is not between %d and %d", b.thread(t.Number), n, w.Low, w.High).
			Suggest("keep it within its bounds, or write clamping after them"))
	case w.Kind == ir.WatchAddress && n%int64(w.Unit.Bytes()) != 0 && b.findings.isNew(misaligned, w.Pos):
		b.findings.add(misaligned, t.Number, b.misaligned(t, w, n))
	}
}

func (b *bench) misaligned(t *eval.Thread, w *ir.Watch, offset int64) *diag.Diagnostic {
	size := int64(w.Unit.Bytes())
	if w.Buffer == w.Buffer.Entry.Shared {
		return diag.Errorf(w.Pos, "misaligned: in %s, shared address %d is not a multiple of %d, so it is taken for %d", b.thread(t.Number), offset, size, offset&-size).
			Suggest("shared memory is addressed in bytes, so multiply an index by %d", size)
	}
	return diag.Errorf(w.Pos, "misaligned: in %s, offset %d in %s is not a multiple of %d, so it is taken for %d", b.thread(t.Number), offset, w.Buffer.Name, size, offset&-size).
		Suggest("what is added to a buffer counts bytes, so multiply an index by %d", size)
}
