package endtoend

import (
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestSharedMemoryPastTheDefault(t *testing.T) {
	batch, err := workspace.Load([]string{"testdata/Roomy.codex"}, "testdata/roomy.toml")
	testenv.Must(t, err)
	stated, inferred, short, huge := batch.Demos[0], batch.Demos[1], batch.Demos[2], batch.Demos[3]
	want := make([]int32, 256)
	for word := range int32(256 * 24) {
		want[255-word/24] += word
	}
	checkSums := func(t *testing.T, r *runner.Runner) {
		compare(t, r, stated.Buffers[0], play(t, r, stated, 0, 0)[stated.Buffers[0]], want)
		compare(t, r, inferred.Buffers[0], play(t, r, inferred, 0, 0)[inferred.Buffers[0]], want)
	}

	evaluator, err := runner.Open(t.Context(), runner.Eval, batch.Demos, runner.Options{})
	testenv.Must(t, err)
	checkSums(t, evaluator)
	if err := evaluator.Play(t.Context(), runner.NewJob(short, runner.Frames{})); err == nil || !strings.Contains(err.Error(), "which has 4096") {
		t.Errorf("with no size stated, the evaluator gives %v", err)
	}

	webgputest.Each(t, func(t *testing.T, runtime string) {
		r := openWebGPU(t, runtime, batch.Demos)
		checkSums(t, r)
		if sums := play(t, r, short, 0, 0)[short.Buffers[0]]; sums[0] != 0 || !slices.Equal(sums[128:], want[128:]) {
			t.Errorf("with no size stated, the sums are %v; want those past the end to be 0", sums)
		}
		if err := r.Play(t.Context(), runner.NewJob(huge, runner.Frames{})); err == nil || !strings.Contains(err.Error(), "maxComputeWorkgroupStorageSize") {
			t.Errorf("256 KB of shared memory gives %v", err)
		}
	})
}
