package endtoend

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/vet"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// realChapters returns a glob for the kernels of the checkout at $COBBLESTONE, if that is set.
func realChapters() (glob string, ok bool) {
	root := os.Getenv("COBBLESTONE")
	return filepath.Join(root, "apps", "*", "kernels", "*.codex"), root != ""
}

func loadRealChapters(t *testing.T) *workspace.Batch {
	return loadRealChaptersWith(t, workspace.Loader{})
}

func loadRealChaptersWith(t *testing.T, loader workspace.Loader) *workspace.Batch {
	glob, ok := realChapters()
	if !ok {
		t.Skip("set COBBLESTONE to a checkout to test the real chapters")
	}
	batch, err := loader.Load([]string{glob}, workspace.BuiltinPlan)
	testenv.Must(t, err)
	return batch
}

func TestRealChaptersConvert(t *testing.T) {
	batch := loadRealChapters(t)
	if chapters := len(batch.Source.Chapters); chapters != 46 || len(batch.Demos) != 45 {
		t.Errorf("%d chapters and %d demos, want 46 and 45", chapters, len(batch.Demos))
	}
	testenv.Must(t, ir.Verify(&ir.Program{Chapters: batch.Chapters}))
	convert(t, batch, t.TempDir())
}

func TestRealChaptersGiveWellTypedModules(t *testing.T) {
	files, err := emitwgsl.EmitJS(loadRealChapters(t).ForEmitters())
	testenv.Must(t, err)
	webgputest.CheckTypes(t, files)
}

func TestPlasmaHasItsPublishedChecksums(t *testing.T) {
	for _, loader := range []workspace.Loader{{}, {Dialect: codex.Dialect{Wide: true, SourceMath: true}}} {
		demos, err := loadRealChaptersWith(t, loader).Select([]string{"plasma"})
		testenv.Must(t, err)
		plasma := demos[0]
		for _, r := range open(t, plasma) {
			for frame, want := range map[int]uint64{0: 6293600626746, 9: 6241870578001} {
				if got := runner.Checksum(play(t, r, plasma, frame, frame)[plasma.Show.Buffer]); got != want {
					t.Errorf("%s, %+v: frame %d sums to %d, want %d", r.Name, loader, frame, got, want)
				}
			}
		}
	}
}

func TestVetFindsTheLostSkies(t *testing.T) {
	batch := loadRealChapters(t)
	checker, err := vet.NewChecker(batch)
	testenv.Must(t, err)
	for _, chapter := range batch.Chapters {
		checker.Inspect(chapter.Entries...)
	}
	sound, err := batch.Select([]string{"plasma"})
	testenv.Must(t, err)
	testenv.Must(t, checker.Play(t.Context(), sound[0], runner.Frames{}, runner.Options{}))
	var got []string
	for _, finding := range checker.Findings() {
		got = append(got, filepath.Base(finding.Pos.File.Path))
	}
	if want := []string{"OmniShadowKernel.codex", "ShadowSceneKernel.codex"}; !slices.Equal(got, want) {
		t.Errorf("want a finding in each of %v, got:\n%v", want, checker.Findings())
	}
}
