package vet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/plan"
)

const (
	// maxDrift is the share of a Real's size by which 32 bits may change it. Rounding a
	// binary32 once costs 6e-8, so this leaves room for a long sum, but not for a loss that grows.
	maxDrift = 1e-4

	// maxStrays is the share of a store's results that may drift further, as those do that fall on the other side of a test.
	maxStrays = 0.01
)

// A result is a binary32 that a pass leaves in a buffer.
type result struct {
	word
	store           access
	narrow, precise float32
}

func (r result) drift() float64 { return math.Abs(float64(r.narrow) - float64(r.precise)) }

func (r result) size() float64 { return math.Abs(float64(r.precise)) }

// storesFloats reports whether an entry has results to check.
func storesFloats(entry *ir.Entry) bool {
	return slices.ContainsFunc(entry.Buffers, func(b *ir.Buffer) bool { return b.Stored && b.Floats })
}

// gather keeps the results of a workgroup, but for those that are not finite or that an overflow has changed. Those have findings of their own.
func (b *bench) gather() {
	for c := range b.narrow.results() {
		if !c.isStored() || !b.buffers[c.buffer].Floats || c.value != b.wide.value(c.word) {
			continue
		}
		narrow, precise := ir.Value(uint32(c.value)), ir.Value(uint32(b.precise.value(c.word)))
		if narrow.IsFinite(ir.F32) && precise.IsFinite(ir.F32) {
			b.results = append(b.results, result{c.word, c.last, narrow.F32(), precise.F32()})
		}
	}
}

// checkPrecision reports each store of which too many results have drifted. The buffers are the pass's.
func (p *pass) checkPrecision(ctx context.Context, buffers []*plan.Buffer) error {
	byStore := map[*eval.Instr][]result{}
	for _, r := range p.results {
		byStore[r.store.Instr] = append(byStore[r.store.Instr], r)
	}
	inOrder := func(a, b []result) int {
		return cmp.Or(cmp.Compare(a[0].buffer, b[0].buffer), cmp.Compare(a[0].index, b[0].index))
	}
	for _, results := range slices.SortedStableFunc(maps.Values(byStore), inOrder) {
		limit := limitOf(results, buffers[results[0].buffer].Tolerance)
		total, spoiled := len(results), slices.DeleteFunc(results, func(r result) bool { return limit.share(r) <= limit.drift })
		if float64(len(spoiled)) <= limit.strays*float64(total) {
			continue
		}
		worst := slices.MaxFunc(spoiled, func(a, b result) int { return cmp.Compare(limit.share(a), limit.share(b)) })
		culprit, err := p.blameRounding(ctx, worst, limit.drift)
		if err != nil {
			return err
		}
		p.reportDrift(worst, culprit, fmt.Sprintf("%d of the %d results of this store are off by more than %g of their size, and this one by %.2g",
			len(spoiled), total, limit.drift, limit.share(worst)))
	}
	return nil
}

// A limit says how far the results of a store may drift.
type limit struct {
	drift, strays float64
	least         float64 // a smaller result counts as this large, since a sum that comes near zero keeps the error of its terms
}

func (l limit) share(r result) float64 { return r.drift() / max(r.size(), l.least) }

// limitOf takes the plan's tolerance, if it has one. Otherwise the least size is that of a typical result.
func limitOf(results []result, planned *plan.Tolerance) limit {
	l := limit{maxDrift, maxStrays, 1}
	if planned != nil && planned.Outliers != nil {
		l.strays = *planned.Outliers
	}
	if planned != nil && planned.Within > 0 {
		l.drift = planned.Within
		return l
	}
	var sizes []float64
	for _, r := range results {
		if r.size() > 0 {
			sizes = append(sizes, r.size())
		}
	}
	if slices.Sort(sizes); len(sizes) > 0 {
		l.least = sizes[len(sizes)/2]
	}
	return l
}

// blameRounding traces the workgroup of a result, and returns its taint, or nil. Atomics cannot be played again.
func (p *pass) blameRounding(ctx context.Context, r result, drift float64) (*taint, error) {
	if slices.ContainsFunc(p.entry.Buffers, func(b *ir.Buffer) bool { return b.Atomic }) {
		return nil, nil //nolint:nilnil // No culprit is no error.
	}
	blame := &roundings{drift: drift, word: r.word}
	err := p.newJournal(p.precise, &findings{}).trace(ctx, r.store.thread/p.GroupSize(), blame)
	return blame.culprit, err
}

// reportDrift blames the store itself if no one operation can be named.
func (p *pass) reportDrift(r result, culprit *taint, extent string) {
	outcome := fmt.Sprintf("%s becomes %v with 32-bit Reals, and %v with Codex's own 64", p.word(r.word), single(r.narrow), single(r.precise))
	d := diag.Errorf(r.store.Pos, "precision: in %s, %s", p.thread(r.store.thread), outcome)
	if culprit != nil {
		s := culprit.origin
		d = diag.Errorf(s.pos, "precision: in %s, %v is %v, but comes to %v in 32 bits",
			p.thread(s.thread), s, ir.Literal{Type: s.Result, Value: s.result}, ir.Literal{Type: ir.F32, Value: culprit.first}).
			Note(r.store.Pos, "so %s", outcome)
	}
	p.findings.add(imprecise, r.store.thread, d.Note(diag.Pos{}, "%s", extent).
		Suggest("use a formula that loses less, or a function of KernelMath; pass -width 64 for Go alone; or give the buffer a tolerance in the plan"))
}

func single(x float32) ir.Literal { return ir.Literal{Type: ir.F32, Value: ir.FromF32(x)} }

// roundings is the rule for a run with 64-bit Reals. It does the chapter's own arithmetic in 32 bits beside
// that. A taint has an origin from the step at which the two drift too far apart, and until they meet again.
type roundings struct {
	drift   float64
	word    word
	culprit *taint // of what is stored there
}

func (r *roundings) derive(s step, a, b *taint) *taint {
	switch {
	case s.Result != ir.F64: // It is on its way to a store.
		return cmp.Or(a, b)
	case s.Operand != ir.F64 || s.Builtin: // A built-in function has another formula in 32 bits.
		return nil
	}
	t := &taint{kind: imprecise, narrow: s.Op.Meaning(ir.F32, ir.F32)(rounded(a, s.a), rounded(b, s.b))}
	if r.tooFar(t.narrow, s.result) {
		t.origin, t.first = s, t.narrow
		if inherited := cmp.Or(blamed(a), blamed(b)); inherited != nil {
			t.origin, t.first = inherited.origin, inherited.first
		}
	}
	return t
}

func (r *roundings) tooFar(narrow, precise ir.Value) bool {
	x := precise.Real(ir.F64)
	return math.Abs(narrow.Real(ir.F32)-x) > r.drift*math.Abs(x)
}

// rounded returns what an operand is with 32-bit Reals.
func rounded(t *taint, precise ir.Value) ir.Value {
	if t != nil {
		return t.narrow
	}
	return ir.F32.Real(precise.Real(ir.F64))
}

func blamed(t *taint) *taint {
	if t == nil || t.origin.Instr == nil {
		return nil
	}
	return t
}

func (*roundings) steered(*eval.Thread, *taint) {}

func (r *roundings) stored(t *eval.Thread, in *eval.Instr, value *taint) {
	if target(t, in) == r.word {
		r.culprit = blamed(value)
	}
}
