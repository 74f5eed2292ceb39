package property

import (
	"slices"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// inPlace returns a trial whose kernel is given the buffer after in the place of before, or nil if it may not be.
func (tr *trial) inPlace() *trial {
	last := len(tr.demo.Passes) - 1
	pass := *tr.demo.Passes[last]
	named := func(name string) int {
		return slices.IndexFunc(pass.Entry.Buffers, func(b *ir.Buffer) bool { return b.Name == name })
	}
	in, out := named("before"), named("after")
	if in < 0 || out < 0 || !slices.Contains(pass.Entry.Buffers[in].InPlace, pass.Entry.Buffers[out]) {
		return nil
	}
	pass.Buffers = slices.Clone(pass.Buffers)
	pass.Buffers[in] = pass.Buffers[out]
	one := *tr
	one.demo = new(*tr.demo)
	one.demo.Passes = append(slices.Clone(tr.demo.Passes[:last]), &pass)
	return &one
}

// The evaluator shows that lower was right to allow it, and the Go paths then follow the evaluator.
func TestOneSliceGivesWhatTwoDo(t *testing.T) {
	evaluate := func(demo *plan.Demo) runner.Job {
		evaluator, err := runner.Open(t.Context(), runner.Eval, []*plan.Demo{demo}, options)
		testenv.Must(t, err)
		job := runner.NewJob(demo, runner.Frames{})
		testenv.Must(t, evaluator.Play(t.Context(), job))
		return job
	}
	var trials []*trial
	for _, two := range drawSort(t, "InPlace", *firstSeed, *count, narrow) {
		if one := two.inPlace(); one != nil {
			if err := difference(evaluate(one.demo), evaluate(two.demo)); err != nil {
				t.Errorf("seed %d cannot work in place: %v\n\n%s", two.seed, err, two.source)
			}
			trials = append(trials, one)
		}
	}
	if len(trials) == 0 {
		t.Fatal("no kernel works in place")
	}
	underGuard(t, trials)
}
