package endtoend

import (
	"errors"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// open returns the evaluator, and then each Go path that the processor has or can emulate.
func open(t *testing.T, demos ...*plan.Demo) []*runner.Runner {
	t.Helper()
	evaluator, err := runner.Open(t.Context(), runner.Eval, demos, runner.Options{})
	testenv.Must(t, err)
	paths, err := runner.OpenAll(t.Context(), nil, demos, runner.Options{})
	testenv.Must(t, err)
	if len(paths) == 0 {
		t.Fatal("no Go path is available")
	}
	if runner.Emulates(runner.NEON) {
		switch neon, err := runner.Open(t.Context(), runner.NEON, demos, runner.Options{}); {
		case err == nil:
			paths = append(paths, neon)
		case !errors.Is(err, runner.ErrUnavailable):
			t.Fatal(err)
		default: // For want of the emulator, or else for demos of 64 bits.
			t.Run(runner.NEON, func(t *testing.T) { testenv.Program(t, "qemu-aarch64") })
		}
	}
	return append([]*runner.Runner{evaluator}, paths...)
}

func play(t *testing.T, r *runner.Runner, demo *plan.Demo, first, last int) runner.Buffers {
	t.Helper()
	job := runner.NewJob(demo, runner.Frames{First: first, Last: last})
	testenv.Must(t, r.Play(t.Context(), job))
	return job.Buffers
}

// compare reports the first word of a buffer that a back end got wrong.
func compare(t *testing.T, r *runner.Runner, buffer *plan.Buffer, got, want []int32) {
	t.Helper()
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%s: %s[%d] is %d, want %d", r.Name, buffer.Name, i, got[i], want[i])
			return
		}
	}
}
