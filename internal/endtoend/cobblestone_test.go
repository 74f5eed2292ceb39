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
	batch, err := workspace.Load([]string{glob}, "testdata/plasma.toml")
	must(t, err)
	return batch
}

func TestRealChaptersConvert(t *testing.T) {
	batch := loadRealChapters(t)
	if len(batch.Chapters) != 46 {
		t.Errorf("%d chapters, want 46", len(batch.Chapters))
	}
	must(t, ir.Verify(&ir.Program{Chapters: batch.Chapters}))
	convert(t, batch, t.TempDir())
}

func TestPlasmaHasItsPublishedChecksums(t *testing.T) {
	plasma := loadRealChapters(t).Demos[0]
	for _, r := range open(t, plasma) {
		for frame, want := range map[int]uint64{0: 6293600626746, 9: 6241870578001} {
			if got := runner.Checksum(play(t, r, plasma, frame, frame)[plasma.Show.Buffer]); got != want {
				t.Errorf("%s: frame %d sums to %d, want %d", r.Name, frame, got, want)
			}
		}
	}
}
