package trace

import (
	"context"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// maxLines is how many lines a trace may have once its loops are folded.
const maxLines = 1_000_000

// A log is what a thread has done. Loops are folded as it grows, and nothing is spelt until the end.
type log struct {
	turns  int
	within string

	buffers []*ir.Buffer // as the memory numbers them
	memory  overlay
	root    turn
	stack   []*call
	held    fold[*call]     // those of the definition that it is within
	entered map[string]bool // the definitions
}

// A call is a run of one function. A built-in one has no turns.
type call struct {
	pos   diag.Pos
	turns fold[*turn]
	held  bool
}

// A turn is what a function does from its start, or a tail call, to the next or to its end.
type turn struct {
	events []event
	lines  int // with those of its calls
}

// An event is a watch, an instruction of the device, or a call.
type event struct {
	watch  *ir.Watch
	instr  *eval.Instr
	call   *call
	values []ir.Value // the scalars of the watch's form, or an index and what is there, for an atomic before and after

	outside bool // the access misses its buffer
}

// A fold keeps the two ends of a list.
type fold[T any] struct {
	items   []T
	dropped int // from their middle
}

// add appends an item, and returns the one that it pushes out, if there is one.
func (f *fold[T]) add(item T, ends int) (dropped T) {
	if len(f.items)/2 >= ends {
		dropped, f.dropped = f.items[ends], f.dropped+1
		f.items = slices.Delete(f.items, ends, ends+1)
	}
	f.items = append(f.items, item)
	return dropped
}

// record runs a thread, with its workgroup if they meet at barriers.
func (l *log) record(ctx context.Context, entry *ir.Entry, d eval.Dispatch, thread int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	l.buffers, l.memory = append(slices.Clone(entry.Buffers), entry.Shared), newOverlay(entry, d)
	worker := eval.Compile(entry).NewWorker(d, l.memory)
	worker.Trace = func(t *eval.Thread, in *eval.Instr) {
		if t.Number != thread {
			return
		}
		if l.follow(worker.Kernel, t, in); l.root.lines > maxLines {
			worker.Trace = nil
			stop(diag.Errorf(diag.Pos{}, "the trace is cut off after %d lines", maxLines).Suggest("show fewer -turns"))
		}
	}
	err := worker.RunThread(ctx, thread)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (l *log) follow(k *eval.Kernel, t *eval.Thread, in *eval.Instr) {
	switch in.Kind {
	case eval.Call:
		l.stack = append(l.stack, &call{pos: in.Pos})
	case eval.Leave:
		l.stack = l.stack[:len(l.stack)-1]
	case eval.Watch:
		w := k.WatchAt(in)
		if w.Kind == ir.WatchEnter {
			l.enter(w.Def)
		}
		l.add(event{watch: w, values: appendScalars(nil, w.Form, k, t)})
	case eval.Load:
		l.add(l.access(t, in, t.Frame[in.Dst]))
	case eval.Store:
		l.add(l.access(t, in, t.Frame[in.B]))
	case eval.Atomic:
		old := t.Frame[in.Dst]
		l.add(l.access(t, in, old, ir.Value(t.Stored(in, in.Fit(old.Int())))))
	case eval.Barrier:
		l.add(event{instr: in})
	case eval.Apply, eval.Move, eval.Choose, eval.Lookup, eval.Jump, eval.JumpUnless, eval.Again, eval.Halt:
	default:
		panic(diag.Unhandled(in.Kind))
	}
}

func (l *log) access(t *eval.Thread, in *eval.Instr, values ...ir.Value) event {
	return event{instr: in, values: append([]ir.Value{t.Frame[in.A]}, values...), outside: !t.Inside(in, l.memory.buffers[in.To])}
}

// appendScalars appends the values that are needed to spell a form, in order.
func appendScalars(values []ir.Value, form ir.Form, k *eval.Kernel, t *eval.Thread) []ir.Value {
	if form.Scalar != nil {
		values = append(values, k.Value(t, form.Scalar))
	}
	if form.Choice {
		return appendScalars(values, form.Parts[values[len(values)-1]], k, t)
	}
	for _, part := range form.Parts {
		values = appendScalars(values, part, k, t)
	}
	return values
}

// enter starts a turn of the innermost call.
func (l *log) enter(def string) {
	c := l.stack[len(l.stack)-1]
	if len(c.turns.items) == 0 {
		l.add(event{call: c})
	}
	if dropped := c.turns.add(&turn{}, l.turns); dropped != nil {
		l.count(l.stack[:len(l.stack)-1], -dropped.lines)
	}
	if def == l.within && !c.held {
		c.held = true
		l.held.add(c, l.turns)
	}
	l.entered[def] = true
}

func (l *log) add(e event) {
	lines := 1
	if e.call != nil {
		lines = 0
	}
	current := l.count(l.stack, lines)
	current.events = append(current.events, e)
}

// count adds lines to the current turn of each of the calls, and returns the innermost.
func (l *log) count(calls []*call, lines int) *turn {
	current := &l.root
	current.lines += lines
	for _, c := range calls {
		if turns := c.turns.items; len(turns) > 0 {
			current = turns[len(turns)-1]
			current.lines += lines
		}
	}
	return current
}
