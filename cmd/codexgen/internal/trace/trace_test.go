package trace

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// stores returns what one workgroup of an entry leaves in its buffers.
func stores(t *testing.T, entry *ir.Entry) [][]int32 {
	d := eval.Dispatch{Threads: [3]int{4, 1, 1}, Workgroup: [3]int{4, 1, 1}, Workers: 1}
	for range entry.Buffers {
		words := make([]int32, 256)
		for i := range words {
			words[i] = int32(i % 7)
		}
		d.Buffers = append(d.Buffers, words)
	}
	for _, uniform := range entry.Uniforms() {
		d.Uniforms = append(d.Uniforms, map[ir.Type]ir.Value{ir.I32: 3, ir.F32: ir.FromF32(3)}[uniform.Type])
	}
	testenv.Must(t, eval.Compile(entry).Run(t.Context(), d))
	return d.Buffers
}

func TestWatchingChangesNothing(t *testing.T) {
	patterns := []string{"../../../../testdata/gallery", "../../../../testdata/cases/core", "../../../../testdata/cases/language", "../../../../testdata/cases/faults"}
	if checkout := os.Getenv("COBBLESTONE"); checkout != "" {
		patterns = append(patterns, filepath.Join(checkout, "apps/*/kernels"))
	}
	for _, pattern := range patterns {
		batch, err := workspace.LoadChapters([]string{pattern})
		testenv.Must(t, err)
		batch.Source.Watches.Checks = true
		for _, chapter := range batch.Chapters {
			for _, entry := range chapter.Entries {
				watched, err := Tracer{Source: batch.SourceOf}.watched(entry)
				testenv.Must(t, err)
				if !reflect.DeepEqual(stores(t, watched), stores(t, entry)) {
					t.Errorf("%s stores other words when it is watched", entry.FullName())
				}
			}
		}
	}
}
