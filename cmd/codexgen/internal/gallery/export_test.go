package gallery

import (
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExportReplacesOnlyItself(t *testing.T) {
	p, dir := newProject(t), t.TempDir()
	index, stale, kept := filepath.Join(dir, indexFile), filepath.Join(dir, "demos", "gone.html"), filepath.Join(dir, "data", "notes.txt")
	must(t, os.WriteFile(index, []byte("<h1>Mine</h1>"), 0o666))
	if err := Export(t.Context(), p.config(), dir); err == nil || !strings.Contains(err.Error(), "index.html is in the way") {
		t.Fatalf("exporting over someone's page gave %v", err)
	}

	must(t, os.Remove(index))
	must(t, Export(t.Context(), p.config(), dir))
	must(t, os.WriteFile(stale, nil, 0o666))
	must(t, os.WriteFile(kept, nil, 0o666))
	must(t, Export(t.Context(), p.config(), dir))
	if _, err := os.Stat(stale); err == nil {
		t.Error("the page of a demo that is gone remains")
	}
	_, err := os.Stat(kept)
	must(t, err)

	thumbnail, err := os.Open(filepath.Join(dir, "data", "drift.jpg"))
	must(t, err)
	size, err := jpeg.DecodeConfig(thumbnail)
	must(t, err)
	must(t, thumbnail.Close())
	if size.Width != 16 || size.Height != 12 {
		t.Errorf("the thumbnail is %d by %d, want 16 by 12", size.Width, size.Height)
	}
}
