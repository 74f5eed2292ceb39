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

// A Slot is a place in a frame.
type Slot = int32

// An Instr is one instruction. Each operation and access of the IR is
// exactly one, and keeps its position.
type Instr struct {
	Kind            Kind
	Builtin         bool // it is in a built-in definition
	Op              ir.Op
	Operand, Result ir.Type // of Op
	Unit            ir.Unit // of an access
	Atomic          ir.AtomicOp

	Dst, A, B, Cond Slot
	To              int32 // an instruction to go to, or the number of a buffer, table or watch
	Pos             diag.Pos

	plain   bool // it is an Apply that need not be checked for [Worker.Irregular]
	meaning ir.Meaning
}

// DividesByZero reports whether an [Apply] does, when its B holds b.
func (in *Instr) DividesByZero(b ir.Value) bool {
	return (in.Op == ir.Div || in.Op == ir.Rem) && b.IsZero(in.Operand)
}

// A Kind is what an [Instr] does.
type Kind uint8

// The kinds of instruction.
const (
	Apply      Kind = iota // Dst = Op(A, B)
	Move                   // Dst = A
	Choose                 // Dst = A if Cond, otherwise B
	Lookup                 // Dst = table[A]
	Load                   // Dst = buffer[A]
	Store                  // buffer[A] = B
	Atomic                 // Dst = buffer[A], which becomes Atomic(Dst, Cond, B)
	Jump                   // go To
	JumpUnless             // go To unless Cond
	Again                  // count a turn, and go To
	Call                   // Dst = the next instruction, and go To
	Leave                  // go to the instruction in A
	Barrier                // let the workgroup's other threads catch up
	Watch                  // show an [ir.Watch] to whoever looks
	Halt
)

// A Thread is the state of one thread.
type Thread struct {
	Frame    []ir.Value
	Number   int // in the dispatch; see [Dispatch.Place]
	Barriers int // how many it has passed

	next  int32 // the instruction to resume at
	turns int
	calls int // since the last turn
	done  bool
}

// resume runs t until it halts or reaches a barrier or, if the threads are mixed, has read memory.
func (w *Worker) resume(ctx context.Context, t *Thread) (err error) {
	code, frame, next := w.code, t.Frame, t.next
	w.Latest = t.Number
	for running := true; running && err == nil; {
		if w.Trace == nil {
			next = glide(code, frame, next)
		}
		in := &code[next]
		next++
		switch in.Kind {
		case Apply:
			frame[in.Dst] = in.meaning(frame[in.A], frame[in.B])
			w.Irregular = w.Irregular || in.DividesByZero(frame[in.B]) || in.Result.IsInt() && !frame[in.A].IsFinite(in.Operand)
		case Move:
			frame[in.Dst] = frame[in.A]
		case Choose:
			frame[in.Dst] = frame[t.Chosen(in)]
		case Lookup:
			frame[in.Dst] = element(w.tables[in.To], frame[in.A])
		case Load:
			frame[in.Dst] = t.loaded(in, w.memory.Load(t, in))
			t.next, running = next, w.mix == nil
		case Store:
			w.memory.Store(t, in)
		case Atomic:
			frame[in.Dst] = t.found(in, w.memory.Store(t, in))
			t.next, running = next, w.mix == nil
		case Jump:
			next = in.To
		case JumpUnless:
			if !frame[in.Cond].Bool() {
				next = in.To
			}
		case Again:
			next, t.calls = in.To, 0
			if t.turns++; t.turns%pollSteps == 0 {
				err = t.poll(ctx, in.Pos)
			}
		case Call:
			frame[in.Dst], next = ir.Value(next), in.To
			if t.calls++; t.calls%pollSteps == 0 {
				err = t.poll(ctx, in.Pos)
			}
		case Leave:
			next = int32(frame[in.A])
		case Barrier:
			t.next, running = next, false
			t.Barriers++
		case Watch:
			if w.Watch != nil {
				w.Watch(t, w.WatchAt(in))
			}
		case Halt:
			t.next, t.done, running = next-1, true, false
		default:
			panic(diag.Unhandled(in.Kind))
		}
		if w.Trace != nil {
			w.Trace(t, in)
		}
	}
	return err
}

// glide runs plain instructions from next on, and returns the first other one. Most are
// plain, and this loop has far fewer registers to restore after a call than that of resume.
func glide(code []Instr, frame []ir.Value, next int32) int32 {
	for ; code[next].plain; next++ {
		in := &code[next]
		frame[in.Dst] = in.meaning(frame[in.A], frame[in.B])
	}
	return next
}

// Chosen returns the slot that a [Choose] takes its value from.
func (t *Thread) Chosen(in *Instr) Slot {
	if t.Frame[in.Cond].Bool() {
		return in.A
	}
	return in.B
}

// WatchAt returns what a [Watch] shows.
func (k *Kernel) WatchAt(in *Instr) *ir.Watch { return k.watches[in.To] }

// Value returns what an expression of a watch is, in a thread that has just reached it.
func (k *Kernel) Value(t *Thread, e ir.Expr) ir.Value {
	switch e := e.(type) {
	case ir.Literal:
		return e.Value
	case *ir.Const:
		return e.Value
	default:
		return t.Frame[diag.Row(k.slots, e.(*ir.Var))]
	}
}

// element returns list[i], or zero outside the list. A negative i is a huge Value.
func element[T any](list []T, i ir.Value) (zero T) {
	if i < ir.Value(len(list)) {
		return list[i]
	}
	return zero
}

// poll stops a thread whose context has ended, or that has passed a limit at pos.
func (t *Thread) poll(ctx context.Context, pos diag.Pos) error {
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
