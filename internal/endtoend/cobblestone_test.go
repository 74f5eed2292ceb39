package endtoend

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/workspace"
)

// realChapters returns a glob for the kernels of the checkout at $COBBLESTONE, if that is set.
func realChapters() (glob string, ok bool) {
	root := os.Getenv("COBBLESTONE")
	return filepath.Join(root, "apps", "*", "kernels", "*.codex"), root != ""
}

func loadRealChapters(t *testing.T) *workspace.Batch {
	glob, ok := realChapters()
	if !ok {
		t.Skip("set COBBLESTONE to a checkout to test the real chapters")
	}
	batch, err := workspace.Load([]string{glob}, workspace.BuiltinPlan)
	must(t, err)
	return batch
}

func TestRealChaptersConvert(t *testing.T) {
	batch := loadRealChapters(t)
	if chapters := len(batch.Source.Chapters); chapters != 46 || len(batch.Demos) != 45 {
		t.Errorf("%d chapters and %d demos, want 46 and 45", chapters, len(batch.Demos))
	}
	must(t, ir.Verify(&ir.Program{Chapters: batch.Chapters}))
	convert(t, batch, t.TempDir())
}

func TestPlasmaHasItsPublishedChecksums(t *testing.T) {
	demos, err := loadRealChapters(t).Select([]string{"plasma"})
	must(t, err)
	plasma := demos[0]
	for _, r := range open(t, plasma) {
		for frame, want := range map[int]uint64{0: 6293600626746, 9: 6241870578001} {
			if got := runner.Checksum(play(t, r, plasma, frame, frame)[plasma.Show.Buffer]); got != want {
				t.Errorf("%s: frame %d sums to %d, want %d", r.Name, frame, got, want)
			}
		}
	}
}
