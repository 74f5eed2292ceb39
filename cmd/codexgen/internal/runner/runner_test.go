package runner

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// doubling loads a demo that doubles the words of one buffer into another, and swaps them.
func doubling(t *testing.T) []*plan.Demo {
	batch, err := workspace.Load([]string{"testdata"}, "")
	testenv.Must(t, err)
	return batch.Demos
}

// useEmptyCache gives builds a new folder, and leaves the go command its own cache.
func useEmptyCache(t *testing.T) {
	t.Setenv("GOCACHE", testenv.GoEnv(t, "GOCACHE"))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func TestWatchSeesEveryFrame(t *testing.T) {
	useEmptyCache(t)
	demos := doubling(t)
	for _, name := range []string{Eval, Go} {
		r, err := Open(t.Context(), name, demos, Options{})
		testenv.Must(t, err)
		var seen []int32
		job := NewJob(demos[0], Frames{First: 5, Last: 7})
		job.Buffers[demos[0].Buffers[0]] = []int32{1, -3}
		job.Watch = func(shown []int32) { seen = append(seen, shown...) }
		testenv.Must(t, r.Play(t.Context(), job))
		if want := []int32{2, -6, 4, -12, 8, -24}; !slices.Equal(seen, want) {
			t.Errorf("%s: saw %v, want %v", name, seen, want)
		}
	}
}

func TestSeedsDoNotChangeTheBuild(t *testing.T) {
	demos := doubling(t)
	before, err := childSources(demos)
	testenv.Must(t, err)
	demos[0].Buffers[0].Seed = []int32{1, 2}
	after, err := childSources(demos)
	testenv.Must(t, err)
	if !maps.EqualFunc(before, after, bytes.Equal) {
		t.Error("the sources differ")
	}
}

func TestBuildsAtOnceShareOneProgram(t *testing.T) {
	useEmptyCache(t)
	sources, err := childSources(doubling(t))
	testenv.Must(t, err)
	var (
		group    errgroup.Group
		binaries [2]string
	)
	for i := range binaries {
		group.Go(func() (err error) {
			binaries[i], err = native.build(t.Context(), sources)
			return err
		})
	}
	testenv.Must(t, group.Wait())
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(binaries[0]), "build-*")); binaries[0] != binaries[1] || len(left) > 0 {
		t.Errorf("built %v, and left %v", binaries, left)
	}
}
