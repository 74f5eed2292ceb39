package endtoend

import (
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/verify"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// openWebGPU returns a back end on which a warning from the shader compiler fails the test.
func openWebGPU(t *testing.T, runtime string, demos []*plan.Demo) *runner.Runner {
	r, err := runner.Open(t.Context(), runtime, demos, runner.Options{Warn: func(warning string) { t.Error(warning) }})
	testenv.Must(t, err)
	t.Cleanup(r.Close)
	return r
}

func TestCasesOnWebGPU(t *testing.T) {
	probes, demos := loadProbes(t)
	webgputest.Each(t, func(t *testing.T, runtime string) {
		r := openWebGPU(t, runtime, demos)
		for _, p := range probes {
			t.Run(p.demo.Name, func(t *testing.T) { compare(t, r, p.out, play(t, r, p.demo, 0, 0)[p.out], p.want) })
		}
	})
}

func TestGalleryOnWebGPU(t *testing.T) { verifyAll(t, loadGallery(t).Demos) }

func TestRealChaptersOnWebGPU(t *testing.T) {
	glob, ok := realChapters()
	if !ok {
		t.Skip("set COBBLESTONE to a checkout to test the real chapters")
	}
	batch, err := workspace.Load([]string{glob}, workspace.BuiltinPlan)
	testenv.Must(t, err)
	verifyAll(t, batch.Demos)
}

func verifyAll(t *testing.T, demos []*plan.Demo) {
	if testing.Short() {
		t.Skip("whole pictures take a while on a software driver")
	}
	trials, passes := verify.NewTrials(demos)
	webgputest.Each(t, func(t *testing.T, runtime string) {
		reference, err := runner.Open(t.Context(), runner.Go, passes, runner.Options{})
		testenv.Must(t, err)
		subjects := verify.Subjects(openWebGPU(t, runtime, passes))
		for _, trial := range trials {
			outcomes, err := trial.Run(t.Context(), runner.Frames{First: 32, Last: 32}, reference, subjects)
			testenv.Must(t, err)
			if first := outcomes[0].First; first != nil {
				t.Error(first.Fault())
			}
		}
	})
}
