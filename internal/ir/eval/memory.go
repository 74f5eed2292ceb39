package eval

import (
	"fmt"
	"sync/atomic"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Memory holds words. It numbers the entry's buffers in order, and then the workgroup's shared memory.
// Both methods act on the word that [Thread.Word] names, and give zero if there is none.
type Memory interface {
	// Load returns the word of a [Load].
	Load(t *Thread, in *Instr) int32
	// Store leaves in the word of a [Store] or an [Atomic] what [Thread.Stored] says. For the second, it returns what was there.
	Store(t *Thread, in *Instr) (old int32)
}

const (
	halfBits = 16
	halfMask = 1<<halfBits - 1
)

// Word returns the index of the word that an access touches.
func (t *Thread) Word(in *Instr) ir.Value {
	if in.Unit == ir.Half {
		return ir.Value(t.Frame[in.A].Int() >> 1)
	}
	return t.Frame[in.A]
}

// Mask returns the bits of its word that an access touches.
func (t *Thread) Mask(in *Instr) int32 {
	if in.Unit == ir.Half {
		return halfMask << t.shift(in)
	}
	return -1
}

// Stored returns what a [Store] or an [Atomic] leaves in a word that holds old.
func (t *Thread) Stored(in *Instr, old int32) int32 {
	value := int32(t.Frame[in.B])
	switch {
	case in.Kind == Atomic:
		return in.Atomic.Apply(old, int32(t.Frame[in.Cond]), value)
	case in.Unit == ir.Half:
		return old&^t.Mask(in) | value&halfMask<<t.shift(in)
	}
	return value
}

func (t *Thread) loaded(in *Instr, word int32) ir.Value {
	if in.Unit == ir.Half {
		word = word >> t.shift(in) & halfMask
	}
	return ir.Value(word)
}

// found returns what an atomic gives. A swap that succeeds gives the very number that it expected,
// though in 64 bits that may be the word without its sign.
func (t *Thread) found(in *Instr, word int32) ir.Value {
	if expected := t.Frame[in.Cond]; in.Atomic == ir.AtomicSwap && word == int32(expected) {
		return expected
	}
	return ir.Value(word)
}

// shift returns where in its word a half starts.
func (t *Thread) shift(in *Instr) ir.Value { return t.Frame[in.A] & 1 * halfBits }

// words is the plain Memory. Workers share its buffers.
type words struct {
	buffers [][]int32
	stray   error // the first store outside shared memory
}

func (m *words) Load(t *Thread, in *Instr) int32 {
	if buffer, i := m.buffers[in.To], t.Word(in); i < ir.Value(len(buffer)) {
		return atomic.LoadInt32(&buffer[i])
	}
	return 0
}

func (m *words) Store(t *Thread, in *Instr) (old int32) {
	switch buffer, i := m.buffers[in.To], t.Word(in); {
	case i >= ir.Value(len(buffer)):
		if int(in.To) == len(m.buffers)-1 && m.stray == nil {
			m.stray = diag.Errorf(in.Pos, "thread %d stores word %d of shared memory, which has %d", t.Number, i.Int(), len(buffer)).
				Suggest("%s", SharedRemedy(i.Int()))
		}
	case in.Kind == Store && in.Unit == ir.Word:
		buffer[i] = int32(t.Frame[in.B])
	default:
		for done := false; !done; done = atomic.CompareAndSwapInt32(&buffer[i], old, t.Stored(in, old)) {
			old = atomic.LoadInt32(&buffer[i])
		}
	}
	return old
}

// SharedRemedy says what to do about a store at a word that shared memory lacks.
func SharedRemedy(word int64) string {
	if word < 0 || word >= ir.MaxSharedWords {
		return fmt.Sprintf("test or clamp the address: shared memory has at most %d words", ir.MaxSharedWords)
	}
	return fmt.Sprintf("state the words that the kernel needs in its pass: shared = %d, or more", word+1)
}
