package endtoend

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// BenchmarkArmInstructions counts the instructions of one frame of each demo of the gallery, and of one dispatch
// of each sample, as scalar Go and as NEON. It needs qemu-aarch64 and a C compiler. Run it with -benchtime 1x.
func BenchmarkArmInstructions(b *testing.B) {
	demos := slices.Concat(loadGallery(b).Demos,
		demosOfJobs(b, slices.Concat(photoJobs(640, 480), reduceJobs(1<<18, 256), optionJobs(1<<14), layerJobs(128, 192, 160))))
	options := runner.Options{Workers: 1, Emulate: true}
	paths, err := runner.OpenAll(b.Context(), []string{"scalar", runner.NEON}, demos, options)
	testenv.Must(b, err)
	count, product, counted := instructionCounter(b), 1.0, 0.0
	for _, demo := range demos {
		b.Run(demo.Name, func(b *testing.B) {
			var scalar, neon float64
			for b.Loop() {
				scalar, neon = count(b, paths[0], demo), count(b, paths[1], demo)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(scalar, "scalar")
			b.ReportMetric(neon, "neon")
			b.ReportMetric(scalar/neon, "x-fewer")
			product, counted = product*scalar/neon, counted+1
		})
	}
	b.Run("geometric-mean", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Pow(product, 1/counted), "x-fewer")
	})
}

// instructionCounter returns a function that plays a frame, and counts what the generated package executes.
// That leaves out Go's runtime, and the reading and writing of the buffers.
func instructionCounter(b *testing.B) func(*testing.B, *runner.Runner, *plan.Demo) float64 {
	const frame = 32
	dir := b.TempDir()
	plugin, counts := filepath.Join(dir, "count.so"), filepath.Join(dir, "counts")
	compiler := exec.CommandContext(b.Context(), testenv.Program(b, "cc"), "-O2", "-shared", "-fPIC", "-DAPI_VERSION="+pluginVersion(b), "-o", plugin, "testdata/count.c")
	compiler.Stderr = os.Stderr
	testenv.Must(b, compiler.Run())
	b.Setenv("QEMU_PLUGIN", plugin+",out="+counts)
	b.Setenv("QEMU_LOG", "plugin") // It reads a program's symbols only if it logs something.
	return func(b *testing.B, r *runner.Runner, demo *plan.Demo) (total float64) {
		testenv.Must(b, r.Play(b.Context(), runner.NewJob(demo, runner.Frames{First: frame, Last: frame})))
		for line := range strings.Lines(read(b, counts)) {
			if fields := strings.Fields(line); strings.HasPrefix(fields[2], "main.") {
				executed, err := strconv.ParseFloat(fields[0], 64)
				testenv.Must(b, err)
				total += executed
			}
		}
		return total
	}
}

// pluginVersion returns a version of its interface for plugins that QEMU takes. Release 9 dropped the first.
func pluginVersion(b *testing.B) string {
	version, err := exec.CommandContext(b.Context(), testenv.Program(b, "qemu-aarch64"), "-version").Output()
	testenv.Must(b, err)
	if regexp.MustCompile(`version [0-8]\.`).Match(version) {
		return "1"
	}
	return "2"
}
