package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// BenchmarkConvert reads chapters and makes every kind of file, in memory, for
// one copy of the input and for ten. The input is the real chapters or, without
// $COBBLESTONE, the gallery.
func BenchmarkConvert(b *testing.B) {
	glob, ok := realChapters()
	if !ok {
		glob = filepath.Join(galleryDir, "*.codex")
	}
	paths, err := filepath.Glob(glob)
	testenv.Must(b, err)
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprintf("copies=%d", copies), func(b *testing.B) {
			dir, size := copyChapters(b, paths, copies)
			peak := watchMemory()
			for b.Loop() {
				batch, err := workspace.LoadChapters([]string{dir})
				testenv.Must(b, err)
				convert(b, batch, dir)
			}
			b.ReportMetric(float64(peak())/1e6, "peak-MB")
			b.ReportMetric(float64(size)/1e3, "source-KB")
		})
	}
}

// copyChapters fills a new folder. The first copy keeps its names, so that cites find it.
func copyChapters(b *testing.B, paths []string, copies int) (dir string, size int) {
	dir = b.TempDir()
	for n := range copies {
		var prefix string
		if n > 0 {
			prefix = fmt.Sprintf("Copy%d", n)
		}
		for _, path := range paths {
			text := strings.Replace(read(b, path), "Chapter: ", "Chapter: "+prefix, 1)
			testenv.Must(b, os.WriteFile(filepath.Join(dir, prefix+filepath.Base(path)), []byte(text), 0o666))
			size += len(text)
		}
	}
	return dir, size
}

// watchMemory samples how much memory the runtime holds from the system, each
// millisecond until stop is called for the highest reading.
func watchMemory() (stop func() uint64) {
	debug.FreeOSMemory()
	highest := make(chan uint64)
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for peak := uint64(0); ; {
			metrics.Read(samples)
			peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case highest <- peak:
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	return func() uint64 { return <-highest }
}
