package endtoend

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// openTwins returns the two ray tracers, and each Go path with one worker.
func openTwins(tb testing.TB) (records, flat *plan.Demo, paths []*runner.Runner) {
	chapters := []string{filepath.Join(galleryDir, "Marbles.codex"), "testdata/FlatMarbles.codex"}
	batch, err := workspace.Load(chapters, "testdata/twins.toml")
	testenv.Must(tb, err)
	paths, err = runner.OpenAll(tb.Context(), nil, batch.Demos, runner.Options{Workers: 1})
	testenv.Must(tb, err)
	return batch.Demos[0], batch.Demos[1], paths
}

func TestRecordsDrawWhatTheFlatTwinDraws(t *testing.T) {
	records, flat, paths := openTwins(t)
	r, pixels := paths[0], records.Buffers[0]
	compare(t, r, pixels, play(t, r, records, 40, 40)[pixels], play(t, r, flat, 40, 40)[flat.Buffers[0]])
}

// BenchmarkRecords reports the time of the tracer with records as a multiple of its flat twin's.
func BenchmarkRecords(b *testing.B) {
	records, flat, paths := openTwins(b)
	for _, r := range paths {
		b.Run(r.Name, func(b *testing.B) {
			for b.Loop() {
				own, twin := best(b, r, runner.NewJob(records, runner.Frames{})), best(b, r, runner.NewJob(flat, runner.Frames{}))
				b.ReportMetric(float64(own), "ns/op")
				b.ReportMetric(float64(own)/float64(twin), "x-flat-time")
			}
		})
	}
}

func best(b *testing.B, r *runner.Runner, job runner.Job) time.Duration {
	took, err := r.Time(b.Context(), job)
	testenv.Must(b, err)
	return took
}
