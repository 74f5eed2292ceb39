package trace

import (
	"context"
	"errors"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// A search looks for a thread that stores one word of a dispatch.
type search struct {
	kernel       *eval.Kernel
	dispatch     eval.Dispatch
	buffer, word int
}

// run returns the thread's number, or -1. It tries the likely one first, since all may take minutes.
func (s *search) run(ctx context.Context, likely int) (thread int, err error) {
	memory := &spy{overlay: newOverlay(s.kernel.Entry(), s.dispatch), wanted: cell{int32(s.buffer), ir.Value(s.word)}, storer: -1}
	worker := s.kernel.NewWorker(s.dispatch, memory)
	err = worker.RunThread(ctx, likely)
	if _, stuck := errors.AsType[*diag.Diagnostic](err); stuck { // Its trace will tell why.
		return likely, nil
	}
	for group := 0; err == nil && memory.storer < 0 && group < s.dispatch.Groups(); group++ {
		clear(memory.stored)
		err = worker.RunGroup(ctx, group)
	}
	return memory.storer, err
}

// A spy is a memory that notes who stores one word.
type spy struct {
	overlay
	wanted cell
	storer int
}

// Store implements [eval.Memory].
func (s *spy) Store(t *eval.Thread, in *eval.Instr) int64 {
	if c := cellOf(t, in); c == s.wanted || in.Unit == ir.Double && c.next() == s.wanted {
		s.storer = t.Number
	}
	return s.overlay.Store(t, in)
}

// An overlay is the memory of one workgroup. It leaves the buffers as they are.
type overlay struct {
	buffers [][]int32 // and then shared memory
	stored  map[cell]int32
}

type cell struct {
	buffer int32
	index  ir.Value
}

func (c cell) next() cell { return cell{c.buffer, c.index + 1} }

func cellOf(t *eval.Thread, in *eval.Instr) cell { return cell{in.To, t.Word(in)} }

func newOverlay(entry *ir.Entry, d eval.Dispatch) overlay {
	return overlay{append(d.Buffers[:len(d.Buffers):len(d.Buffers)], make([]int32, entry.SharedSize(d.Shared))), map[cell]int32{}}
}

func (o overlay) word(c cell) int32 {
	if word, ok := o.stored[c]; ok {
		return word
	}
	return o.buffers[c.buffer][c.index]
}

// Load implements [eval.Memory].
func (o overlay) Load(t *eval.Thread, in *eval.Instr) int64 {
	switch c := cellOf(t, in); {
	case !t.Inside(in, o.buffers[c.buffer]):
		return 0
	case in.Unit == ir.Double:
		return eval.Pair(o.word(c), o.word(c.next()))
	default:
		return int64(o.word(c))
	}
}

// Store implements [eval.Memory].
func (o overlay) Store(t *eval.Thread, in *eval.Instr) int64 {
	old := o.Load(t, in)
	if c, stored := cellOf(t, in), t.Stored(in, old); t.Inside(in, o.buffers[c.buffer]) {
		if o.stored[c] = int32(stored); in.Unit == ir.Double {
			o.stored[c.next()] = int32(stored >> 32)
		}
	}
	return old
}
