// Package runner plays and times demos on any back end.
//
// A back end is opened once for a list of demos, which is when it builds what it
// needs. It keeps nothing between jobs: each brings the buffers that it starts
// from. So a demo of one pass, played for one frame, runs that pass on any inputs.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner/harness"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

// Frames is a run of frames, with both ends included.
type Frames = harness.Frames

// A Job is some frames of a demo. Its once passes run first, and it swaps between frames.
type Job struct {
	Demo    *plan.Demo
	Frames  Frames
	Buffers Buffers // what it starts from; playing leaves the result here

	// Watch, if not nil, is lent the demo's shown buffer after each wanted frame.
	Watch func(shown []int32)

	// Progress, if not nil, is told the number of each frame that has been played.
	Progress func(frame int)
}

// played tells whoever follows the job that a frame is done.
func (j Job) played(frame int) {
	if j.watches(frame) {
		j.Watch(j.Buffers[j.Demo.Show.Buffer])
	}
	if j.Progress != nil {
		j.Progress(frame)
	}
}

func (j Job) watches(frame int) bool { return j.Watch != nil && frame >= j.Frames.Wanted().First }

// A backend runs jobs of the demos that it was opened for.
type backend interface {
	play(ctx context.Context, job Job) error
	time(ctx context.Context, job Job) (time.Duration, error)
}

// Options say how demos are run.
type Options struct {
	Workers int           // 0 for every core
	Timeout time.Duration // for one job; 0 for no limit
	Emulate bool          // run generated Go as arm64 under the emulator, on any path

	// Warn, if not nil, is given what a shader compiler warns of.
	Warn func(warning string)
}

// The names of the back ends.
const (
	Go   = "go" // the best of GoPaths that this processor has
	Eval = "eval"
	NEON = "neon"

	scalar = "scalar"
	plain  = "plain" // a function for each definition, not optimised
)

var (
	// GoPaths names the ways in which generated Go can run, fastest first.
	GoPaths = []string{"avx512", "avx2", NEON, scalar, plain}

	// Names lists every back end.
	Names = slices.Concat([]string{Go}, GoPaths, []string{Eval}, webgpu.Runtimes)
)

// ErrUnavailable is the error for a back end that this machine lacks, or that cannot run the demos.
var ErrUnavailable = errors.New("not available")

// A Runner is an open back end.
type Runner struct {
	Name    string
	Adapter string // on WebGPU, the GPU or software driver in use
	backend backend
	timeout time.Duration
}

// Open readies the back end of that name, one of [Names], for the demos.
// The caller must close it.
func Open(ctx context.Context, name string, demos []*plan.Demo, options Options) (r *Runner, err error) {
	r = &Runner{Name: name, timeout: options.Timeout}
	switch {
	case name == Eval:
		r.backend = newEvaluator(demos, options.Workers)
	case name != Go && name != scalar && name != plain && slices.ContainsFunc(demos, isWide):
		err = fmt.Errorf("the %s back end is %w with -width 64, as it computes in 32 bits; use %s or %s", name, ErrUnavailable, scalar, Eval)
	case slices.Contains(webgpu.Runtimes, name):
		r.backend, r.Adapter, err = newGPU(ctx, name, demos, options.Warn)
	default:
		r.backend, err = newChild(ctx, name, demos, options)
	}
	return r, err
}

func isWide(demo *plan.Demo) bool {
	return slices.ContainsFunc(demo.Passes, func(pass *plan.Pass) bool { return pass.Entry.Chapter.Wide })
}

// Close ends any process that the back end keeps between jobs.
func (r *Runner) Close() {
	if gpu, ok := r.backend.(*gpu); ok {
		gpu.session.Close()
	}
}

// CloseAll closes each of the runners.
func CloseAll(runners []*Runner) {
	for _, r := range runners {
		r.Close()
	}
}

// OpenAll opens each back end named or, if none is, the [GoPaths] that this processor has.
func OpenAll(ctx context.Context, names []string, demos []*plan.Demo, options Options) ([]*Runner, error) {
	optional := len(names) == 0
	if optional {
		names = slices.DeleteFunc(slices.Clone(GoPaths), Emulates)
	}
	var runners []*Runner
	for _, name := range names {
		r, err := Open(ctx, name, demos, options)
		if err == nil {
			runners = append(runners, r)
		} else if !optional || !errors.Is(err, ErrUnavailable) {
			CloseAll(runners)
			return nil, err
		}
	}
	return runners, nil
}

// Play runs the job's frames once.
func (r *Runner) Play(ctx context.Context, job Job) error {
	return Limit(ctx, job.Demo, r.Name, r.timeout, func(ctx context.Context) error { return r.backend.play(ctx, job) })
}

// Time repeats the job's frames, and returns the best time of one frame's passes.
func (r *Runner) Time(ctx context.Context, job Job) (best time.Duration, err error) {
	err = Limit(ctx, job.Demo, r.Name, r.timeout, func(ctx context.Context) (err error) {
		best, err = r.backend.time(ctx, job)
		return err
	})
	return best, err
}

// Limit calls run, which works on a demo on some back end, and stops it after the timeout unless that is 0.
func Limit(ctx context.Context, demo *plan.Demo, backend string, timeout time.Duration, run func(context.Context) error) error {
	if timeout > 0 {
		late := diag.Errorf(demo.Pos, "demo %s did not finish on %s within %v", demo.Name, backend, timeout).
			Suggest("look for a loop that never ends, or allow more time with -timeout")
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, late)
		defer cancel()
	}
	err := run(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
