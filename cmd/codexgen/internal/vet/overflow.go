package vet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// compareWidths runs a workgroup with 64-bit Integers, and reports the words that it leaves different.
func (b *bench) compareWidths(ctx context.Context, group int) error {
	if err := b.wide.run(ctx, group); err != nil {
		return err
	}
	differing := b.differences()
	if len(differing) == 0 {
		return nil
	}
	blame := &overflows{byWord: map[word]*taint{}, byThread: map[int]*taint{}}
	err := b.wide.trace(ctx, group, blame)
	for _, c := range differing {
		b.reportDifference(c, cmp.Or(blame.byWord[c.word], blame.byThread[c.last.thread], blame.first))
	}
	return err
}

// differences returns the cells that either width has stored, and on which the two disagree.
func (b *bench) differences() (differing []cell) {
	for _, j := range []*journal{b.narrow, b.wide} {
		for c := range j.results() {
			if c.isStored() && b.narrow.value(c.word) != b.wide.value(c.word) {
				differing = append(differing, *c)
			}
		}
	}
	return differing
}

// reportDifference blames the store itself if there is no culprit, which means that lowering folded it.
func (b *bench) reportDifference(c cell, culprit *taint) {
	pos := c.last.Pos
	if culprit != nil {
		pos = culprit.origin.pos
	}
	if !b.findings.isNew(overflow, pos) {
		return
	}
	outcome := fmt.Sprintf("%s becomes %d with 32-bit Integers, and %d with Codex's own 64", b.word(c.word), b.narrow.value(c.word), b.wide.value(c.word))
	if culprit == nil {
		b.findings.add(overflow, c.last.thread, diag.Errorf(pos, "overflow: in %s, %s", b.thread(c.last.thread), outcome).
			Suggest("look for arithmetic on constants that leaves 32 bits"))
		return
	}
	s := culprit.origin
	narrow := narrowResult(s, nil, nil)
	b.findings.add(overflow, s.thread, diag.Errorf(pos, "overflow: in %s, %v is %v, but %v in 32 bits",
		b.thread(s.thread), s, ir.Literal{Type: s.Result, Value: s.result}, ir.Literal{Type: s.Result, Value: narrow}).
		Suggest("keep it within 32 bits or, if it is meant to wrap, mask it with bit-and before it is divided, shifted right or compared").
		Note(c.last.Pos, "so %s", outcome))
}

// overflows is the rule for a run with 64-bit Integers. A value is tainted for just as long
// as it would be another with 32, so an overflow that a mask undoes is never blamed.
type overflows struct {
	byWord   map[word]*taint // what made a stored word differ
	byThread map[int]*taint  // what first sent a thread another way
	first    *taint          // of either, for a difference that passed through memory
}

func (*overflows) derive(s step, a, b *taint) *taint {
	narrow := narrowResult(s, a, b)
	if narrow == s.result {
		return nil
	}
	origin := s
	if inherited := cmp.Or(inWord(a, s.a), inWord(b, s.b), a, b); inherited != nil {
		origin = inherited.origin
	}
	return &taint{kind: overflow, origin: origin, narrow: narrow}
}

// inWord returns t if it changes the low 32 bits of wide, which are all that a store keeps.
func inWord(t *taint, wide ir.Value) *taint {
	if t == nil || int32(t.narrow) == int32(wide) {
		return nil
	}
	return t
}

func (o *overflows) steered(t *eval.Thread, by *taint) {
	o.byThread[t.Number], o.first = cmp.Or(o.byThread[t.Number], by), cmp.Or(o.first, by)
}

func (o *overflows) stored(t *eval.Thread, in *eval.Instr, value *taint) {
	value = inWord(value, t.Frame[in.B])
	o.byWord[target(t, in)], o.first = value, cmp.Or(o.first, value)
}

// narrowResult returns what a step gives with 32-bit Integers, given the taints of its operands.
func narrowResult(s step, a, b *taint) ir.Value {
	operand := func(t *taint, wide ir.Value) ir.Value {
		switch {
		case t != nil:
			return t.narrow
		case s.Operand == ir.I64:
			return ir.I32.Int(wide.Int())
		}
		return wide
	}
	return s.Op.Meaning(narrowType(s.Operand), narrowType(s.Result))(operand(a, s.a), operand(b, s.b))
}

func narrowType(t ir.Type) ir.Type {
	if t == ir.I64 {
		return ir.I32
	}
	return t
}
