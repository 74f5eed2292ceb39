package eval

import (
	"context"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// MaxSteps is how many turns of its loops one thread may take in all, and how
// many calls it may make between one turn and the next.
const MaxSteps = 1 << 24

// pollSteps is how many turns or calls pass between polls. It divides MaxSteps.
const pollSteps = 1 << 10

// A slot is a place in a frame.
type slot = int32

// An instr is one instruction. Each operation, load and store of the IR is
// exactly one, and keeps its position.
type instr struct {
	kind       kind
	dst        slot
	a, b, cond slot
	to         int32 // an instruction to go to, or the number of a buffer or table
	meaning    ir.Meaning
	pos        diag.Pos
}

type kind uint8

const (
	apply      kind = iota // dst = meaning(a, b)
	move                   // dst = a
	choose                 // dst = a if cond, otherwise b
	lookup                 // dst = table[a]
	load                   // dst = buffer[a]
	store                  // buffer[a] = b
	jump                   // go to
	jumpUnless             // go to unless cond
	again                  // count a turn, and go to
	call                   // dst = the next instruction, and go to
	leave                  // go to the instruction in a
	barrier                // let the workgroup's other threads catch up
	halt
)

type thread struct {
	frame []ir.Value
	next  int32 // the instruction to resume at
	turns int
	calls int // since the last turn
	done  bool
}

// resume runs t until it halts or reaches a barrier.
func (w *worker) resume(ctx context.Context, t *thread) (err error) {
	code, frame := w.code, t.frame
	for next := t.next; err == nil; {
		in := &code[next]
		next++
		if in.kind == apply { // Most are, and this costs less than the switch.
			frame[in.dst] = in.meaning(frame[in.a], frame[in.b])
			continue
		}
		switch in.kind {
		case move:
			frame[in.dst] = frame[in.a]
		case choose:
			frame[in.dst] = ir.Select.Fold(0, 0, frame[in.cond], frame[in.a], frame[in.b])
		case lookup:
			frame[in.dst] = element(w.tables[in.to], frame[in.a])
		case load:
			frame[in.dst] = ir.Value(element(w.memory[in.to], frame[in.a]))
		case store:
			if words, i := w.memory[in.to], frame[in.a]; i < ir.Value(len(words)) {
				words[i] = int32(frame[in.b])
			}
		case jump:
			next = in.to
		case jumpUnless:
			if !frame[in.cond].Bool() {
				next = in.to
			}
		case again:
			next, t.calls = in.to, 0
			if t.turns++; t.turns%pollSteps == 0 {
				err = t.poll(ctx, in.pos)
			}
		case call:
			frame[in.dst], next = ir.Value(next), in.to
			if t.calls++; t.calls%pollSteps == 0 {
				err = t.poll(ctx, in.pos)
			}
		case leave:
			next = int32(frame[in.a])
		case barrier:
			t.next = next
			return nil
		case halt:
			t.next, t.done = next-1, true
			return nil
		}
	}
	return err
}

// element returns list[i], or zero outside the list. A negative i is a huge Value.
func element[T any](list []T, i ir.Value) (zero T) {
	if i < ir.Value(len(list)) {
		return list[i]
	}
	return zero
}

// poll stops a thread whose context has ended, or that has passed a limit at pos.
func (t *thread) poll(ctx context.Context, pos diag.Pos) error {
	switch {
	case t.turns >= MaxSteps:
		return diag.Errorf(pos, "a thread is still in this loop after %d turns, the evaluator's limit", MaxSteps).
			Suggest("check that each turn brings it closer to an arm that does not call it again")
	case t.calls >= MaxSteps:
		return diag.Errorf(pos, "a thread has made %d calls without a loop, the evaluator's limit", MaxSteps).
			Suggest("look for helpers that each call the next more than once")
	}
	return ctx.Err()
}
