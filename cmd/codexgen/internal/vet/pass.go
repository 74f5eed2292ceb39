package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/trace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

// waveGroups is the size of a wave of workgroups that need not see each other's stores.
const waveGroups = 64

// A pass is one dispatch being checked.
type pass struct {
	eval.Dispatch
	entry        *ir.Entry
	narrow, wide *eval.Kernel // wide is nil for a host chapter of the built-in plan
	precise      *eval.Kernel // with 64-bit Reals too; nil if there is nothing to compare
	results      []result     // the binary32s that it has stored, if there is
	buffers      []buffer     // as an [eval.Memory] numbers them
	wave         int          // how many workgroups run before their journals are merged
	findings     findings

	// locate tells a message which pass and frame it is of, and how to trace a thread.
	locate func(d *diag.Diagnostic, thread int)
}

// A buffer is one of the entry's, or its shared memory.
type buffer struct {
	*ir.Buffer
	before []int32 // its words when the pass began, or if it is atomic when the workgroup did

	// These are nil for shared memory, and for a buffer that the entry only loads.
	after   []int32
	stored  []bool
	history []history // for each part of each word
}

func newPass(entry, wide, precise *ir.Entry, d eval.Dispatch, stored storedWords) *pass {
	p := &pass{Dispatch: d, entry: entry, narrow: eval.Compile(entry), wave: waveGroups}
	if takeAlike(entry, wide) {
		p.wide = eval.Compile(wide)
	}
	if p.wide != nil && takeAlike(entry, precise) && storesFloats(entry) {
		p.precise = eval.Compile(precise)
	}
	for i, words := range d.Buffers {
		b := buffer{Buffer: entry.Buffers[i], before: words}
		if b.Stored {
			b.before, b.after, b.stored, b.history = slices.Clone(words), words, stored.of(words), make([]history, len(words)*b.parts())
		}
		if b.Atomic { // Each workgroup must see what the last has left. The words that none reaches count as stored.
			b.before, p.wave = words, 1
			for i := range b.stored {
				b.stored[i] = true
			}
		}
		p.buffers = append(p.buffers, b)
	}
	p.buffers = append(p.buffers, buffer{Buffer: entry.Shared, before: make([]int32, entry.SharedSize(d.Shared))})
	return p
}

// takeAlike reports whether there is a twin with the entry's parameters. A constant that differs with
// the width may remove an arm, and with it the only use of a buffer.
func takeAlike(entry, twin *ir.Entry) bool {
	return twin != nil && slices.EqualFunc(entry.Buffers, twin.Buffers, func(a, b *ir.Buffer) bool { return a.Name == b.Name })
}

func (p *pass) run(ctx context.Context) error {
	benches := make([]*bench, min(p.wave, p.Groups()))
	for i := range benches {
		benches[i] = p.newBench()
	}
	for first := 0; first < p.Groups(); first += p.wave {
		wave := benches[:min(p.wave, p.Groups()-first)]
		workers, ctx := errgroup.WithContext(ctx)
		workers.SetLimit(cmp.Or(p.Workers, runtime.GOMAXPROCS(0)))
		for i, b := range wave {
			workers.Go(func() error { return b.run(ctx, first+i) })
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		for _, b := range wave {
			p.findings.take(&b.findings)
			if b.precise != nil {
				b.gather()
			}
			p.merge(b.narrow)
		}
	}
	return nil
}

// merge checks a workgroup's journal against those before it, and carries out its stores.
// No barrier orders threads of different workgroups.
func (p *pass) merge(j *journal) {
	for c := range j.results() {
		b := &p.buffers[c.buffer]
		for part, all := range c.all[:b.parts()] {
			past := &b.history[int(c.index)*b.parts()+part]
			p.checkRace(&p.findings, c.word, *past, all.store)
			p.checkRace(&p.findings, c.word, *past, all.load)
			past.record(all.store)
			past.record(all.load)
		}
		if c.isStored() {
			b.after[c.index], b.stored[c.index] = b.after[c.index]&^c.changed|c.value&c.changed, true
		}
	}
}

// thread names a thread for a message.
func (p *pass) thread(number int) string {
	return trace.ThreadName(p.entry.Axes, p.Place(number))
}

// word names a word for a message.
func (p *pass) word(w word) string {
	return fmt.Sprintf("word %d of %s", w.index, p.buffers[w.buffer].Name)
}

// A bench is where one workgroup after another is examined.
type bench struct {
	*pass
	narrow, wide, precise *journal
	findings              findings
}

func (p *pass) newBench() *bench {
	b := &bench{pass: p}
	b.narrow = p.newJournal(p.narrow, &b.findings)
	if p.wide != nil {
		b.wide = p.newJournal(p.wide, &findings{}) // What only 64 bits get wrong shows as a difference.
		b.wide.worker.Watch = b.checkWatch
	}
	if p.precise != nil {
		b.precise = p.newJournal(p.precise, &findings{})
	}
	return b
}

func (b *bench) run(ctx context.Context, group int) (err error) {
	defer diag.Recover(&err, b.entry.Pos)
	err = b.narrow.run(ctx, group)
	if endless, ok := errors.AsType[*diag.Diagnostic](err); ok {
		b.locate(endless, b.narrow.worker.Latest)
	}
	if err == nil && b.narrow.worker.Irregular {
		err = b.narrow.trace(ctx, group, hazards{b.pass, &b.findings})
	}
	if err != nil || b.wide == nil {
		return err
	}
	err = b.compareWidths(ctx, group)
	if endless, ok := errors.AsType[*diag.Diagnostic](err); ok {
		endless.Suggest("do not rely on an overflow to end it: it ends with 32-bit Integers, but not with Codex's own 64")
	}
	if err != nil || b.precise == nil {
		return err
	}
	err = b.precise.run(ctx, group)
	if endless, ok := errors.AsType[*diag.Diagnostic](err); ok {
		endless.Suggest("do not rely on rounding to end it: it ends with 32-bit Reals, but not with Codex's own 64")
	}
	return err
}
