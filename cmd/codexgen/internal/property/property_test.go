package property

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

var (
	count      = flag.Int("kernels", 16, "how many kernels each test draws")
	firstSeed  = flag.Int("seed", 1, "the seed of the first kernel; the others count up from it")
	shrinkTime = flag.Duration("shrink", time.Minute, "how long to look for a smaller kernel after each failure")
	guard      = flag.Bool("guard", false, "also run the kernels between guard pages, pausing often")
	saveDir    = flag.String("save", "", "a folder for TestSave to write the kernels and their plan to")
)

// batchSize is how many kernels share a build.
const batchSize = 32

// draw returns the kernels that the flags ask for.
func draw(t *testing.T, numbers dialect) []*trial { return drawFrom(t, *firstSeed, *count, numbers) }

func drawFrom(t *testing.T, seed, count int, numbers dialect) []*trial {
	return drawSort(t, "Kernel", seed, count, numbers)
}

func drawSort(t *testing.T, sort string, seed, count int, numbers dialect) []*trial {
	drawn := make([]kernel, count)
	for i := range drawn {
		drawn[i] = kernels(sort, numbers).Example(seed + i)
		drawn[i].seed = seed + i
	}
	return slices.DeleteFunc(prepare(drawn), func(tr *trial) bool {
		if tr.refusal != nil {
			t.Errorf("seed %d is refused: %v\n\n%s\n%s", tr.seed, tr.refusal, tr.source, tr.planText)
		}
		return tr.refusal != nil
	})
}

func agree(t *testing.T, trials []*trial, backends ...string) {
	for batch := range slices.Chunk(trials, batchSize) {
		judge(t.Context(), batch, backends)
		for _, tr := range batch {
			if tr.failure != nil {
				tr = shrink(t.Context(), tr, backends)
				t.Errorf("seed %d fails: %s: %v\n\n%s\n%s", tr.seed, tr.backend, tr.failure, tr.source, tr.planText)
			}
		}
	}
}

func TestGoPathsGiveTheSameBits(t *testing.T) { agree(t, draw(t, narrow)) }

func TestGoPathsGiveTheSameBitsWith64(t *testing.T) { agree(t, draw(t, wide)) }

func TestNoAccessStraysAndNoPauseLosesAnything(t *testing.T) {
	if !*guard {
		t.Skip("the kernels that cover the rules are run so; -guard runs others")
	}
	underGuard(t, draw(t, narrow))
}

// TestSave makes a folder that codexgen can run, to try the kernels on another machine.
func TestSave(t *testing.T) {
	dir := *saveDir
	if dir == "" {
		t.Skip("name a folder with -save")
	}
	var planText []byte
	for _, tr := range draw(t, narrow) {
		planText = append(planText, tr.planText...)
		testenv.Must(t, os.WriteFile(filepath.Join(dir, tr.title+".codex"), []byte(tr.source), 0o666))
	}
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "Common.codex"), common, 0o666))
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "codexgen.toml"), planText, 0o666))
}

// A GPU may fuse and reorder operations on Reals, so these kernels have none.
func TestWebGPUGivesTheSameIntegers(t *testing.T) {
	webgputest.Each(t, func(t *testing.T, runtime string) { agree(t, draw(t, integersOnly), runtime) })
}
