package runner

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func shapes(t *testing.T, names ...string) []*plan.Demo {
	batch, err := workspace.Load([]string{"testdata/webgpu"}, "")
	testenv.Must(t, err)
	demos, err := batch.Select(names)
	testenv.Must(t, err)
	return demos
}

func TestWebGPURunsTheThreadsThatTheEvaluatorDoes(t *testing.T) {
	demos := shapes(t, "frames", "axes", "folded", "folded-barrier")
	play := func(t *testing.T, r *Runner, demo *plan.Demo) (end Buffers, seen []int32) {
		job := NewJob(demo, Frames{})
		job.Buffers[demo.Buffers[0]][3] = -7
		if demo.Show != nil {
			job.Frames, job.Watch = Frames{First: 3, Last: 6}, func(shown []int32) { seen = append(seen, shown...) }
		}
		testenv.Must(t, r.Play(t.Context(), job))
		return job.Buffers, seen
	}
	evaluator, err := Open(t.Context(), Eval, demos, Options{})
	testenv.Must(t, err)
	webgputest.Each(t, func(t *testing.T, runtime string) {
		r, err := Open(t.Context(), runtime, demos, Options{Warn: func(warning string) { t.Error(warning) }})
		testenv.Must(t, err)
		defer r.Close()
		for _, demo := range demos {
			want, wantSeen := play(t, evaluator, demo)
			got, gotSeen := play(t, r, demo)
			if !maps.EqualFunc(got, want, slices.Equal) || !slices.Equal(gotSeen, wantSeen) {
				t.Errorf("demo %s differs", demo.Name)
			}
		}
	})
}

func TestWebGPUTimeoutLeavesNoFiles(t *testing.T) {
	demos := shapes(t, "endless")
	webgputest.Each(t, func(t *testing.T, runtime string) {
		temp := t.TempDir()
		t.Setenv("TMPDIR", temp)
		r, err := Open(t.Context(), runtime, demos, Options{Timeout: 500 * time.Millisecond})
		testenv.Must(t, err)
		err = r.Play(t.Context(), NewJob(demos[0], Frames{}))
		r.Close()
		if err == nil || !strings.Contains(err.Error(), "demo endless did not finish on "+runtime) {
			t.Errorf("got %v, want a timeout", err)
		}
		if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
			t.Errorf("left %v: %v", left, err)
		}
	})
}
