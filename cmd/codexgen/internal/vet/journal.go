package vet

import (
	"context"
	"iter"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// A word is a place in one of the buffers of a pass.
type word struct{ buffer, index int32 }

func (w word) next() word { return word{w.buffer, w.index + 1} }

// An access is a thread's load, store or atomic. The zero access is none.
type access struct {
	*eval.Instr
	thread int
}

var verbs = map[eval.Kind]string{eval.Load: "loads", eval.Store: "stores", eval.Atomic: "updates"}

// A history is the first load and the first store of a word. Threads are taken one
// after another, so if any but the current one has made such an access, the first has.
//
// An atomic counts as a load, since it too races with nothing but a plain store.
type history struct{ load, store access }

// parts returns how many histories a word of b has: one for each half, if those are stored apart.
func (b *buffer) parts() int {
	if b.Halved {
		return 2
	}
	return 1
}

// halfMasks holds the bits of each half.
var halfMasks = [2]int32{0xffff, ^0xffff}

func (h *history) record(a access) {
	switch {
	case a.Instr == nil:
	case a.Kind != eval.Store && h.load.Instr == nil:
		h.load = a
	case a.Kind == eval.Store && h.store.Instr == nil:
		h.store = a
	}
}

// conflict returns an earlier access that races with a, if there is one.
func (h history) conflict(a access) (access, bool) {
	switch {
	case a.Instr == nil:
		return access{}, false
	case h.store.Instr != nil && h.store.thread != a.thread:
		return h.store, true
	}
	return h.load, a.Kind == eval.Store && h.load.Instr != nil && h.load.thread != a.thread
}

// checkRace reports a race at the store, so that either order of the threads gives one finding.
func (p *pass) checkRace(found *findings, w word, past history, a access) {
	other, races := past.conflict(a)
	if !races {
		return
	}
	if a.Kind != eval.Store {
		a, other = other, a
	}
	if found.isNew(race, a.Pos) {
		d := diag.Errorf(a.Pos, "race: %s stores %s, which %s %s in the same pass", p.thread(a.thread), p.word(w), p.thread(other.thread), verbs[other.Kind]).
			Suggest("give each thread words of its own, or load from one buffer and store in another")
		if p.buffers[w.buffer].Buffer == p.entry.Shared {
			d.Suggest("give each thread words of its own, or put sync-threads between the two")
		}
		if other.Kind == eval.Atomic {
			d.Suggest("use device-atomic-exchange, or store it in an earlier pass")
		}
		if other.Pos != a.Pos {
			d.Note(other.Pos, "%s %s it here", p.thread(other.thread), verbs[other.Kind])
		}
		found.add(race, a.thread, d)
	}
}

// A journal is the memory of one workgroup. It lays the workgroup's own stores over the buffers.
type journal struct {
	*pass
	worker *eval.Worker
	found  *findings
	cells  []cell // in order of first access
	where  map[word]int
}

// A cell is a word that the workgroup has touched, in a buffer that it may store in.
type cell struct {
	word
	value       int32
	barriers    int        // passed before the latest access
	changed     int32      // the bits that have been stored
	recent, all [2]history // of each part, since the last of those barriers and since the start
	last        access     // the store that gave it its value, if any
}

func (c *cell) isStored() bool { return c.last.Instr != nil }

// newJournal takes the kernel in any of its widths.
func (p *pass) newJournal(kernel *eval.Kernel, found *findings) *journal {
	j := &journal{pass: p, found: found, where: map[word]int{}}
	d := p.Dispatch
	d.Uniforms = slices.Clone(d.Uniforms)
	for i, given := range p.entry.Uniforms() {
		if taken := kernel.Entry().Uniforms()[i].Type; taken.IsReal() {
			d.Uniforms[i] = taken.Real(d.Uniforms[i].Real(given.Type))
		}
	}
	j.worker = kernel.NewWorker(d, j)
	return j
}

func (j *journal) run(ctx context.Context, group int) error {
	j.cells = j.cells[:0]
	clear(j.where)
	return j.worker.RunGroup(ctx, group)
}

// results yields the cells that outlive the workgroup.
func (j *journal) results() iter.Seq[*cell] {
	return func(yield func(*cell) bool) {
		for i := range j.cells {
			if c := &j.cells[i]; j.buffers[c.buffer].after != nil && !yield(c) {
				return
			}
		}
	}
}

// value returns a word as the workgroup sees it.
func (j *journal) value(w word) int32 {
	if i, ok := j.where[w]; ok {
		return j.cells[i].value
	}
	return j.buffers[w.buffer].before[w.index]
}

// Load implements [eval.Memory].
func (j *journal) Load(t *eval.Thread, in *eval.Instr) int64 {
	switch w, inside := j.locate(t, in); {
	case !inside:
		return 0
	case in.Unit == ir.Double:
		return eval.Pair(j.read(t, in, w), j.read(t, in, w.next()))
	default:
		return int64(j.read(t, in, w))
	}
}

func (j *journal) read(t *eval.Thread, in *eval.Instr, w word) int32 {
	if b := &j.buffers[w.buffer]; !b.Stored {
		return b.before[w.index]
	}
	return j.touch(t, in, w).value
}

// Store implements [eval.Memory].
func (j *journal) Store(t *eval.Thread, in *eval.Instr) (old int64) {
	w, inside := j.locate(t, in)
	if !inside {
		return 0
	}
	if old = int64(j.value(w)); in.Unit == ir.Double {
		old = eval.Pair(j.value(w), j.value(w.next()))
	}
	stored := t.Stored(in, old)
	for range in.Words() {
		c := j.touch(t, in, w)
		c.value, c.changed, c.last = int32(stored), c.changed|t.Mask(in), access{in, t.Number}
		w, stored = w.next(), stored>>32
	}
	return old
}

// locate returns the first word that an access names, and whether all are inside its buffer.
func (j *journal) locate(t *eval.Thread, in *eval.Instr) (word, bool) {
	b, index := &j.buffers[in.To], t.Word(in)
	inside := t.Inside(in, b.before)
	if !inside && j.found.isNew(outOfBounds, in.Pos) {
		if index < ir.Value(len(b.before)) { // It is the second word of a pair that is missing.
			index++
		}
		remedy := "test or clamp the index, or make the buffer larger"
		if b.Buffer == j.entry.Shared && in.Kind == eval.Store {
			remedy = eval.SharedRemedy(index.Int())
		}
		j.found.add(outOfBounds, t.Number, diag.Errorf(in.Pos, "out of bounds: %s %s word %d of %s, which has %d",
			j.thread(t.Number), verbs[in.Kind], index.Int(), b.Name, len(b.before)).
			Suggest("%s", remedy))
	}
	return word{in.To, int32(index)}, inside
}

func (j *journal) touch(t *eval.Thread, in *eval.Instr, w word) *cell {
	i, ok := j.where[w]
	if !ok {
		i, j.where[w] = len(j.cells), len(j.cells)
		j.cells = append(j.cells, cell{word: w, value: j.buffers[w.buffer].before[w.index]})
	}
	c, a := &j.cells[i], access{in, t.Number}
	if c.barriers != t.Barriers {
		c.barriers, c.recent = t.Barriers, [2]history{}
	}
	parts := j.buffers[w.buffer].parts()
	for part := range parts {
		if parts == 1 || t.Mask(in)&halfMasks[part] != 0 {
			j.checkRace(j.found, w, c.recent[part], a)
			c.recent[part].record(a)
			c.all[part].record(a)
		}
	}
	return c
}
