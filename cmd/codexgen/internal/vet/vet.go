// Package vet finds what is likely a bug in a kernel, by running its demos under the evaluator.
//
// Each workgroup runs against the buffers as they stood when its pass began, and
// keeps a journal of the words that it touches. So what it does depends on no
// other workgroup, even in a kernel that races, and it can be run again:
//
//  1. It runs as every back end would. If it meets a zero divisor, a NaN or an
//     infinity, it is traced to see what becomes of that.
//  2. It runs with 64-bit Integers and the same Reals, so the two journals differ
//     only if an Integer overflowed. Then it is traced to find the operation to blame.
//     Bounds and addresses are checked in this run, where Integers are Codex's own.
//  3. If it stores binary32s, it runs with 64-bit Reals too. Those that drift are judged
//     when the pass has ended, and the workgroup of the worst is traced.
//
// Workgroups run in parallel, but their journals are merged in order. The thread
// that a finding names is therefore the same on every run. Those of an entry with
// atomics run one by one, and each finds the atomic buffers as the last left them.
package vet

import (
	"context"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/trace"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
	"github.com/codexgen/codexgen/lower"
)

// A Checker gathers the findings in one program.
type Checker struct {
	// NoteTrace, if not nil, is given each finding that a thread's trace would show.
	NoteTrace func(*diag.Diagnostic, trace.Target)

	source   *typed.Program
	wide     map[string]*ir.Entry // the entries with 64-bit Integers, by full name
	precise  map[string]*ir.Entry // and with 64-bit Reals too, unless the source has those
	findings findings
}

// NewChecker returns a Checker for the chapters of a batch.
func NewChecker(batch *workspace.Batch) (c *Checker, err error) {
	c = &Checker{source: batch.Source}
	twin := codex.Program(*batch.Source)
	twin.WideIntegers, twin.Watches.Checks = true, true
	if c.wide, err = entriesOf(batch.Lower(&twin)); err != nil || twin.WideReals {
		return c, err
	}
	precise, err := batch.Widened()
	if err == nil {
		precise.WideAtomics = false // It runs on the same buffers.
		c.precise, err = entriesOf(batch.Lower(precise))
	}
	return c, err
}

func entriesOf(lowered *lower.Program, err error) (map[string]*ir.Entry, error) {
	entries := map[string]*ir.Entry{}
	for _, chapter := range lowered.Chapters {
		for _, entry := range chapter.Entries {
			entries[entry.FullName()] = entry
		}
	}
	return entries, err
}

// Findings returns what has been found so far, in source order.
func (c *Checker) Findings() diag.List {
	var list diag.List
	for _, f := range c.findings.list {
		list = append(list, f.Diagnostic)
	}
	return list.Sorted()
}

// Play inspects the entries of a demo, and checks some of its frames. The error is what kept it from finishing.
func (c *Checker) Play(ctx context.Context, demo *plan.Demo, frames runner.Frames, options runner.Options) error {
	for _, pass := range demo.Passes {
		c.Inspect(pass.Entry)
	}
	job, stored := runner.NewJob(demo, frames), storedWords{}
	dispatch := func(ctx context.Context, planned *plan.Pass, frame int, d eval.Dispatch) error {
		p := newPass(planned.Entry, c.wide[planned.Entry.FullName()], c.precise[planned.Entry.FullName()], d, stored)
		p.locate = func(found *diag.Diagnostic, thread int) {
			found.Note(planned.Pos, "in this pass of demo %s, at frame %d", demo.Name, frame)
			c.noteTrace(found, trace.Target{Demo: demo, Frames: runner.Frames{First: frames.First, Last: frame}, Pass: planned, Place: d.Place(thread)})
		}
		err := p.run(ctx)
		if err == nil {
			err = p.checkPrecision(ctx, planned.Buffers)
		}
		for _, f := range p.findings.list {
			p.locate(f.Diagnostic, f.thread)
		}
		c.findings.take(&p.findings)
		return err
	}
	if err := runner.WithDispatcher(dispatch, options).Play(ctx, job); err != nil {
		return err
	}
	if show := demo.Show; show != nil && !show.Sprites && show.Buffer.Seed == nil {
		c.checkPixels(demo, frames, stored.of(job.Buffers[show.Buffer])[:show.Width*show.Height])
	}
	return nil
}

func (c *Checker) noteTrace(d *diag.Diagnostic, target trace.Target) {
	if c.NoteTrace != nil {
		c.NoteTrace(d, target)
	}
}

// storedWords tells which words of each buffer some thread has stored.
// A buffer is known by its first word's address, which follows it through a swap.
type storedWords map[*int32][]bool

func (s storedWords) of(buffer []int32) []bool {
	if s[&buffer[0]] == nil {
		s[&buffer[0]] = make([]bool, len(buffer))
	}
	return s[&buffer[0]]
}

func (c *Checker) checkPixels(demo *plan.Demo, frames runner.Frames, stored []bool) {
	first, missing := slices.Index(stored, false), 0
	if first < 0 {
		return
	}
	for _, ok := range stored {
		if !ok {
			missing++
		}
	}
	d := diag.Errorf(painter(demo), "no thread stores %d of the %d pixels of demo %s; the first is (%d, %d), word %d of %s",
		missing, len(stored), demo.Name, first%demo.Show.Width, first/demo.Show.Width, first, demo.Show.Buffer.Name).
		Suggest("store a colour on every arm, and dispatch a thread for every pixel")
	c.noteTrace(d, trace.Target{Demo: demo, Frames: frames, Buffer: demo.Show.Buffer, Word: first})
	c.findings.add(unstoredPixels, noThread, d)
}

// painter returns the last entry that stores in the shown buffer or, if none does, the demo.
func painter(demo *plan.Demo) diag.Pos {
	for _, pass := range slices.Backward(demo.Passes) {
		if i := slices.Index(pass.Buffers, demo.Show.Buffer); i >= 0 && pass.Entry.Buffers[i].Stored {
			return pass.Entry.Pos
		}
	}
	return demo.Pos
}
