package eval

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Memory holds words. It numbers the entry's buffers in order, and then the workgroup's shared memory.
// Both methods act on the word that [Thread.Word] names, or for an [ir.Double] on the [Pair] that starts
// there. They give zero, and do nothing, unless that is [Thread.Inside] the buffer.
type Memory interface {
	// Load returns the word or the pair of a [Load].
	Load(t *Thread, in *Instr) int64
	// Store leaves in that of a [Store] or an [Atomic] what [Thread.Stored] says. For the second, it returns what was there.
	Store(t *Thread, in *Instr) (old int64)
}

// Pair returns the 64 bits that two words make up.
func Pair(first, second int32) int64 { return int64(uint32(first)) | int64(second)<<32 }

// Words returns how many words an access touches.
func (in *Instr) Words() int32 {
	if in.Unit == ir.Double {
		return 2
	}
	return 1
}

const (
	halfBits = 16
	halfMask = 1<<halfBits - 1
)

// Word returns the index of the first word that an access touches.
func (t *Thread) Word(in *Instr) ir.Value {
	const farthest = 1<<62 - 1 // from which doubling does not wrap
	index := t.Frame[in.A].Int()
	if in.Unit == ir.Half {
		return ir.Value(index >> 1)
	}
	if in.Unit == ir.Double {
		return ir.Value(2 * min(max(index, -farthest), farthest))
	}
	return ir.Value(index)
}

// Inside reports whether a buffer has all the words of an access.
func (t *Thread) Inside(in *Instr, buffer []int32) bool {
	return t.Word(in)+ir.Value(in.Words()-1) < ir.Value(len(buffer))
}

// Mask returns the bits of its word that an access touches.
func (t *Thread) Mask(in *Instr) int32 {
	if in.Unit == ir.Half {
		return halfMask << t.shift(in)
	}
	return -1
}

// Stored returns what a [Store] or an [Atomic] leaves in a word, or a pair, that holds old.
func (t *Thread) Stored(in *Instr, old int64) int64 {
	value := t.Frame[in.B].Int()
	switch {
	case in.Kind == Atomic:
		value = in.Atomic.Apply(old, in.Fit(t.Frame[in.Cond].Int()), value)
	case in.Unit == ir.Half:
		value = old&^int64(t.Mask(in)) | value&halfMask<<t.shift(in)
	}
	return in.Fit(value)
}

// Fit returns n as the word or the pair of an access holds it.
func (in *Instr) Fit(n int64) int64 {
	if in.Unit == ir.Double {
		return n
	}
	return int64(int32(n))
}

func (t *Thread) loaded(in *Instr, held int64) ir.Value {
	if in.Unit == ir.Half {
		held = held >> t.shift(in) & halfMask
	}
	return ir.Value(held)
}

// found returns what an atomic gives. A swap that succeeds gives the very number that it expected,
// though in 64 bits that may be the word without its sign.
func (t *Thread) found(in *Instr, held int64) ir.Value {
	if expected := t.Frame[in.Cond]; in.Atomic == ir.AtomicSwap && held == in.Fit(expected.Int()) {
		return expected
	}
	return ir.Value(held)
}

// shift returns where in its word a half starts.
func (t *Thread) shift(in *Instr) ir.Value { return t.Frame[in.A] & 1 * halfBits }

// words is the plain Memory. Workers share its buffers.
type words struct {
	buffers [][]int32
	pairs   sync.Locker // held for each access of two words
	stray   error       // the first store outside shared memory
}

// lockOfPairs returns a lock if the entry has atomics on pairs, and otherwise one that does nothing.
func lockOfPairs(entry *ir.Entry) sync.Locker {
	if slices.ContainsFunc(entry.Buffers, func(b *ir.Buffer) bool { return b.Atomic && b.Doubled }) {
		return new(sync.Mutex)
	}
	return noLock{}
}

type noLock struct{}

func (noLock) Lock()   {}
func (noLock) Unlock() {}

func (m *words) Load(t *Thread, in *Instr) int64 {
	switch buffer, i := m.buffers[in.To], t.Word(in); {
	case !t.Inside(in, buffer):
		return 0
	case in.Unit == ir.Double:
		m.pairs.Lock()
		defer m.pairs.Unlock()
		return Pair(buffer[i], buffer[i+1])
	default:
		return int64(atomic.LoadInt32(&buffer[i]))
	}
}

func (m *words) Store(t *Thread, in *Instr) (old int64) {
	switch buffer, i := m.buffers[in.To], t.Word(in); {
	case !t.Inside(in, buffer):
		if int(in.To) == len(m.buffers)-1 && m.stray == nil {
			m.stray = diag.Errorf(in.Pos, "thread %d stores word %d of shared memory, which has %d", t.Number, i.Int(), len(buffer)).
				Suggest("%s", SharedRemedy(i.Int()))
		}
	case in.Kind == Store && in.Unit == ir.Word:
		buffer[i] = int32(t.Frame[in.B])
	case in.Unit == ir.Double:
		m.pairs.Lock()
		defer m.pairs.Unlock()
		old = Pair(buffer[i], buffer[i+1])
		stored := t.Stored(in, old)
		atomic.StoreInt32(&buffer[i], int32(stored)) // Another worker may be loading just one word.
		atomic.StoreInt32(&buffer[i+1], int32(stored>>32))
	default:
		for done := false; !done; done = atomic.CompareAndSwapInt32(&buffer[i], int32(old), int32(t.Stored(in, old))) {
			old = int64(atomic.LoadInt32(&buffer[i]))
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
