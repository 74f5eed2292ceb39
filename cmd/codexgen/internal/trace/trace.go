// Package trace tells what one thread did, in the chapter's own names.
//
// Any back end brings the buffers to the start of the thread's pass. The thread then runs
// under the evaluator, from its chapter lowered again with a watch on each call, let and branch.
package trace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
	"github.com/codexgen/codexgen/lower"
)

// A Tracer traces threads.
type Tracer struct {
	// Source returns a program of the one chapter that another was lowered from.
	Source func(*ir.Chapter) *typed.Program

	Backend string // runs the frames and passes before the thread's
	Options runner.Options

	Turns  int    // how many to show at each end of a loop, at least 1
	Within string // if not empty, the only definition to show
}

// Print writes the trace of a thread. If the thread does not finish, that is what it did until then.
func (t Tracer) Print(ctx context.Context, w io.Writer, target Target) error {
	found, err := t.find(ctx, target)
	if err != nil {
		return err
	}
	entry, err := t.watched(found.pass.Entry)
	if err != nil {
		return err
	}
	log := &log{turns: t.Turns, within: t.Within, entered: map[string]bool{}}
	runErr := runner.Limit(ctx, target.Demo, runner.Eval, t.Options.Timeout, func(ctx context.Context) error {
		return log.record(ctx, entry, found.dispatch, found.thread)
	})
	if _, err := fmt.Fprintln(w, found.heading(target)); err != nil {
		return err
	}
	return errors.Join(log.print(w), runErr)
}

// watched returns the twin of an entry that has its steps watched.
func (t Tracer) watched(entry *ir.Entry) (*ir.Entry, error) {
	source := t.Source(entry.Chapter)
	source.Watches.Steps = true
	lowered, err := lower.Partial((*codex.Program)(source)) // Its chapter may have entries that were left out.
	if err != nil {
		return nil, err
	}
	chapter := lowered.Chapters[0]
	if i := slices.IndexFunc(chapter.Omitted, func(o ir.Omission) bool { return o.Entry.Name == entry.Name }); i >= 0 {
		return nil, diag.List{chapter.Omitted[i].Why}.Err()
	}
	twin := chapter.Entries[slices.IndexFunc(chapter.Entries, func(e *ir.Entry) bool { return e.Name == entry.Name })]
	twin.SharedWords, twin.SharedProven = entry.SharedWords, entry.SharedProven // Watches may hinder the proof.
	return twin, nil
}

// dispatch returns a pass as it is about to run in the last of some frames.
func (t Tracer) dispatch(ctx context.Context, demo *plan.Demo, frames runner.Frames, pass *plan.Pass) (eval.Dispatch, error) {
	frame := frameOf(pass, frames)
	buffers := runner.NewJob(demo, frames).Buffers
	lead := runner.Job{Demo: demo, Frames: runner.Frames{First: frames.First, Last: frame - 1}, Buffers: buffers}
	start := runner.Job{Demo: upTo(demo, pass, frame == frames.First), Frames: runner.Frames{First: frame, Last: frame}, Buffers: buffers}

	var demos []*plan.Demo
	if lead.Frames.Count() > 0 {
		demos = append(demos, lead.Demo)
	}
	if len(start.Demo.Passes) > 0 {
		demos = append(demos, start.Demo)
	}
	if len(demos) > 0 {
		if err := t.play(ctx, demos, lead, start); err != nil {
			return eval.Dispatch{}, err
		}
	}
	d := runner.NewDispatch(demo, pass, frame, buffers)
	d.Workers = t.Options.Workers
	return d, nil
}

// play runs those of the two jobs whose demos are listed.
func (t Tracer) play(ctx context.Context, demos []*plan.Demo, lead, start runner.Job) error {
	backend, err := runner.Open(ctx, t.Backend, demos, t.Options)
	if err != nil {
		return err
	}
	defer backend.Close()
	if slices.Contains(demos, lead.Demo) {
		if err := backend.Play(ctx, lead); err != nil {
			return err
		}
		lead.Buffers.Swap(lead.Demo)
	}
	if slices.Contains(demos, start.Demo) {
		return backend.Play(ctx, start)
	}
	return nil
}

// frameOf returns the last of the frames in which a pass runs.
func frameOf(pass *plan.Pass, frames runner.Frames) int {
	if pass.Once {
		return frames.First
	}
	return frames.Last
}

// upTo returns a demo of the passes that run before one in its frame.
func upTo(demo *plan.Demo, pass *plan.Pass, firstFrame bool) *plan.Demo {
	start := &plan.Demo{Name: demo.Name + "-start", Pos: demo.Pos, Buffers: demo.Buffers, First: demo.First, Period: demo.Period}
	for _, other := range inOrder(demo) {
		if other == pass {
			break
		}
		if firstFrame || !other.Once {
			start.Passes = append(start.Passes, other)
		}
	}
	return start
}

// inOrder returns the passes of a demo as its first frame runs them.
func inOrder(demo *plan.Demo) []*plan.Pass {
	var once, others []*plan.Pass
	for _, pass := range demo.Passes {
		if pass.Once {
			once = append(once, pass)
		} else {
			others = append(others, pass)
		}
	}
	return append(once, others...)
}
