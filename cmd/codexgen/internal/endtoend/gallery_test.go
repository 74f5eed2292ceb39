package endtoend

import (
	"slices"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/generate"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

const galleryDir = "../../../../testdata/gallery"

// convert makes every kind of file for dir, and writes none.
func convert(tb testing.TB, batch *workspace.Batch, dir string) *output.Set {
	files, err := generate.Files(batch, generate.Target{Dir: dir, Go: true, Assembly: true, WGSL: true, SJON: true})
	testenv.Must(tb, err)
	return files
}

func loadGallery(t testing.TB) *workspace.Batch {
	batch, err := workspace.Load([]string{galleryDir}, "")
	testenv.Must(t, err)
	testenv.Must(t, ir.Verify(&ir.Program{Chapters: batch.Chapters}))
	return batch
}

// The committed gen folder is the golden output of every emitter.
func TestGalleryIsGenerated(t *testing.T) {
	differences, err := convert(t, loadGallery(t), "../../../../gen").Differences()
	testenv.Must(t, err)
	for _, d := range differences {
		t.Errorf("%s is %s; run go generate ./...\n%.500s", d.Path, d.State, d.Diff)
	}
}

func TestGalleryAgreesWithEvaluator(t *testing.T) {
	if testing.Short() {
		t.Skip("evaluating whole pictures takes a while")
	}
	const frame = 32
	demos := loadGallery(t).Demos
	runners := open(t, demos...)
	for _, demo := range demos {
		t.Run(demo.Name, func(t *testing.T) {
			last := frame + min(len(demo.Swaps), 1) // only a swap makes a second frame worth its time
			want := play(t, runners[0], demo, frame, last)
			if colours := slices.Compact(slices.Sorted(slices.Values(want[demo.Show.Buffer]))); len(colours) < 100 {
				t.Errorf("the picture has only %d colours", len(colours))
			}
			for _, r := range runners[1:] {
				got := play(t, r, demo, frame, last)
				for _, buffer := range demo.Buffers {
					compare(t, r, buffer, got[buffer], want[buffer])
				}
			}
		})
	}
}
