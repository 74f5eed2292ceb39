// Package verify compares back ends with generated Go, pass by pass. Every back
// end starts each pass from Go's buffers, so that differences do not compound.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/influence"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/plan"
)

// A Player runs jobs of the demos that [NewTrials] returns.
type Player interface {
	Play(ctx context.Context, job runner.Job) error
}

// A Subject is a back end under test.
type Subject struct {
	Player
	Name  string
	Exact bool // its Reals are Go's to the bit, so it has no tolerance
}

// Subjects returns the back ends as subjects. Only those on WebGPU have a tolerance.
func Subjects(backends ...*runner.Runner) (subjects []Subject) {
	for _, backend := range backends {
		subjects = append(subjects, Subject{backend, backend.Name, backend.Adapter == ""})
	}
	return subjects
}

// A Trial is the comparison of one demo.
type Trial struct {
	Demo *plan.Demo

	alone  []*plan.Demo // each pass that has a buffer, as a demo of its own
	checks [][]check    // for each of those, one for each of its buffers
}

// NewTrials returns a trial for each demo, and the demos of one pass that they will play.
func NewTrials(demos []*plan.Demo) (trials []*Trial, passes []*plan.Demo) {
	for _, demo := range demos {
		trial := newTrial(demo)
		trials, passes = append(trials, trial), append(passes, trial.alone...)
	}
	return trials, passes
}

func newTrial(demo *plan.Demo) *Trial {
	t := &Trial{Demo: demo}
	for i, pass := range demo.Passes {
		if len(pass.Buffers) == 0 {
			continue
		}
		alone := *pass
		alone.Once = false
		t.alone = append(t.alone, &plan.Demo{
			Name: fmt.Sprintf("%s-pass-%d", demo.Name, i+1), Pos: pass.Pos,
			Buffers: pass.Buffers, Passes: []*plan.Pass{&alone}, First: demo.First, Period: demo.Period,
		})
		t.checks = append(t.checks, checksOf(pass, demo))
	}
	return t
}

func checksOf(pass *plan.Pass, demo *plan.Demo) (checks []check) {
	reals := influence.Of(pass.Entry, influence.Sources{Reals: true})
	order := influence.Of(pass.Entry, influence.Sources{Order: true})
	for i, param := range pass.Entry.Buffers {
		c := check{pass: pass, buffer: pass.Buffers[i], stored: param.Stored, floats: param.Floats}
		c.halves, c.halfFloats, c.ordered = param.Halved, param.Halved && param.HalfFloats, order[param].Words != influence.None
		c.tolerance = c.allow(demo, reals[param].Words)
		checks = append(checks, c)
	}
	return checks
}

// An Outcome is how one subject did in a trial.
type Outcome struct {
	Subject
	First *Difference // nil if it agreed throughout

	worst map[check]tally // of all the frames
}

// Run plays the frames on the reference, and the once passes and those of the wanted frames on every subject.
func (t *Trial) Run(ctx context.Context, frames runner.Frames, reference Player, subjects []Subject) ([]*Outcome, error) {
	r := run{Trial: t, first: frames.First, reference: reference, buffers: runner.NewJob(t.Demo, frames).Buffers}
	for _, subject := range subjects {
		r.outcomes = append(r.outcomes, &Outcome{Subject: subject, worst: map[check]tally{}})
	}
	if err := r.passes(ctx, frames.First, true, r.outcomes); err != nil {
		return nil, err
	}
	for frame := frames.First; frame <= frames.Last; frame++ {
		var compared []*Outcome
		if frame >= frames.Wanted().First {
			compared = r.outcomes
		}
		if err := r.passes(ctx, frame, false, compared); err != nil {
			return nil, err
		}
		r.buffers.Swap(t.Demo)
	}
	return r.outcomes, nil
}

// A run is a trial under way.
type run struct {
	*Trial
	first     int // frame
	reference Player
	buffers   runner.Buffers // as the reference has left them
	outcomes  []*Outcome
}

// passes plays either the once passes or the others, and compares some subjects on them.
func (r run) passes(ctx context.Context, frame int, once bool, compared []*Outcome) error {
	for i, alone := range r.alone {
		if r.checks[i][0].pass.Once != once {
			continue
		}
		want, err := r.play(ctx, r.reference, alone, frame)
		if err != nil {
			return err
		}
		mixed := sync.OnceValues(func() ([]runner.Buffers, error) { return r.playMixed(ctx, alone, frame) })
		for _, outcome := range compared {
			got, err := r.play(ctx, outcome, alone, frame)
			if err != nil {
				return err
			}
			for _, c := range r.checks[i] {
				d := &Difference{demo: r.Demo, frames: runner.Frames{First: r.first, Last: frame}, check: c, want: want[c.buffer], got: got[c.buffer]}
				if err := outcome.record(d, mixed); err != nil {
					return err
				}
			}
		}
		maps.Copy(r.buffers, want)
	}
	return nil
}

// play runs a demo of one pass on a copy of the buffers.
func (r run) play(ctx context.Context, player Player, alone *plan.Demo, frame int) (runner.Buffers, error) {
	job := runner.Job{Demo: alone, Frames: runner.Frames{First: frame, Last: frame}, Buffers: runner.Buffers{}}
	for _, buffer := range alone.Buffers {
		job.Buffers[buffer] = slices.Clone(r.buffers[buffer])
	}
	return job.Buffers, player.Play(ctx, job)
}

// record judges d. Mixed gives the buffers as other orders of the threads leave them.
func (o *Outcome) record(d *Difference, mixed func() ([]runner.Buffers, error)) error {
	row := d.check
	if o.Exact {
		d.tolerance = tolerance{}
	}
	d.subject, d.tally = o.Name, d.compare(d.want, d.got)
	if d.failed && d.ordered {
		others, err := mixed()
		if err != nil {
			return err
		}
		if effect := d.effectOn(d.want, others); effect == reordered {
			d.tally = d.compareUnordered(d.want, d.got)
		} else if effect == decided {
			d.tally = tally{order: decided}
		}
	}
	if worst := o.worst[row]; !worst.failed && d.failed || worst.failed == d.failed && cmp.Or(cmp.Compare(d.order, worst.order), d.far-worst.far, d.near-worst.near) > 0 {
		o.worst[row] = d.tally
	}
	if d.failed && o.First == nil {
		o.First = d
	}
	return nil
}
