package runner

import (
	"context"
	"time"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/plan"
)

// A Dispatcher runs one pass of a frame.
type Dispatcher func(ctx context.Context, pass *plan.Pass, frame int, d eval.Dispatch) error

// WithDispatcher returns a back end like [Eval] that leaves each pass to dispatch.
func WithDispatcher(dispatch Dispatcher, options Options) *Runner {
	return &Runner{Name: Eval, backend: &evaluator{dispatch, options.Workers}, timeout: options.Timeout}
}

// An evaluator runs demos in this process, straight from the IR.
type evaluator struct {
	dispatch Dispatcher
	workers  int
}

func newEvaluator(demos []*plan.Demo, workers int) *evaluator {
	kernels := map[*ir.Entry]*eval.Kernel{}
	for _, demo := range demos {
		for _, pass := range demo.Passes {
			if kernels[pass.Entry] == nil {
				kernels[pass.Entry] = eval.Compile(pass.Entry)
			}
		}
	}
	return &evaluator{func(ctx context.Context, pass *plan.Pass, _ int, d eval.Dispatch) error {
		return kernels[pass.Entry].Run(ctx, d)
	}, workers}
}

func (e *evaluator) play(ctx context.Context, job Job) error {
	step := e.stepper(ctx, job)
	for frame := job.Frames.First; frame <= job.Frames.Last; frame++ {
		if err := step(frame); err != nil {
			return err
		}
		job.played(frame)
	}
	return nil
}

func (e *evaluator) time(ctx context.Context, job Job) (time.Duration, error) {
	return job.Frames.Best(e.stepper(ctx, job))
}

// stepper returns a function that does what a generated demo's Step does.
func (e *evaluator) stepper(ctx context.Context, job Job) func(frame int) error {
	started := false
	return func(frame int) error {
		if started {
			job.Buffers.Swap(job.Demo)
		} else if err := e.runPasses(ctx, job, frame, true); err != nil {
			return err
		}
		started = true
		return e.runPasses(ctx, job, frame, false)
	}
}

// runPasses runs either the once passes or the others.
func (e *evaluator) runPasses(ctx context.Context, job Job, frame int, once bool) error {
	for _, pass := range job.Demo.Passes {
		if pass.Once != once {
			continue
		}
		dispatch := NewDispatch(job.Demo, pass, frame, job.Buffers)
		dispatch.Workers = e.workers
		if err := e.dispatch(ctx, pass, frame, dispatch); err != nil {
			return err
		}
	}
	return nil
}

// NewDispatch returns what the evaluator is given for a pass of a demo at some frame.
func NewDispatch(demo *plan.Demo, pass *plan.Pass, frame int, buffers Buffers) eval.Dispatch {
	dispatch := eval.Dispatch{Threads: pass.Threads, Workgroup: pass.Workgroup, Shared: pass.Shared}
	for _, buffer := range pass.Buffers {
		dispatch.Buffers = append(dispatch.Buffers, buffers[buffer])
	}
	for _, uniform := range pass.Uniforms {
		if uniform.Frame {
			uniform.Value = ir.I32.Int(int64(demo.FrameUniform(frame)))
		}
		dispatch.Uniforms = append(dispatch.Uniforms, uniform.Value)
	}
	return dispatch
}
