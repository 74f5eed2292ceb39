package gallery

import (
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExportLeavesNoOldVersion(t *testing.T) {
	p, dir := newProject(t), t.TempDir()
	count := func() int {
		must(t, Export(t.Context(), p.config(), dir))
		entries, err := os.ReadDir(filepath.Join(dir, "data"))
		must(t, err)
		return len(entries)
	}
	before := count()
	p.edit("seeds/places.bin", "<", "=")
	if after := count(); after != before {
		t.Errorf("the data folder had %d entries, and after an edit has %d", before, after)
	}
}

func TestExportReplacesOnlyItself(t *testing.T) {
	p, dir := newProject(t), t.TempDir()
	write := func(name, text string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)) }
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		return string(text)
	}
	refuses := func(name string) {
		t.Helper()
		if err := Export(t.Context(), p.config(), dir); err == nil || !strings.Contains(err.Error(), name+" is in the way") {
			t.Fatalf("exporting over someone's %s gave %v", name, err)
		}
	}
	write(indexFile, "<h1>Mine</h1>")
	refuses(indexFile)
	must(t, os.Remove(filepath.Join(dir, indexFile)))
	must(t, Export(t.Context(), p.config(), dir))
	record := read(recordName)

	// An export without a record is replaced all the same.
	must(t, os.Remove(filepath.Join(dir, recordName)))
	must(t, Export(t.Context(), p.config(), dir))

	write(recordName, strings.Replace(record, `"data/drift.json"`, "", 1))
	refuses("drift.json")

	stays := map[string]bool{
		"demos/gone.html": false, "data/gone.json": false,
		"demos/about.html": true, "data/results.json": true, "demos/rewritten.html": true, "../outside.json": true,
	}
	for name := range stays {
		write(name, "text")
	}
	write("demos/gone.html", signature)
	write(recordName, record+"\"demos/gone.html\"\n\"data/gone.json\"\n\"demos/rewritten.html\"\n\"../outside.json\"\n")
	must(t, Export(t.Context(), p.config(), dir))
	for name, want := range stays {
		if got := read(name) != ""; got != want {
			t.Errorf("%s stays: %v, want %v", name, got, want)
		}
	}
	if got := read(recordName); got != record {
		t.Errorf("the record has become\n%s", got)
	}

	thumbnail, err := os.Open(filepath.Join(dir, "data", "drift.jpg"))
	must(t, err)
	size, err := jpeg.DecodeConfig(thumbnail)
	must(t, err)
	must(t, thumbnail.Close())
	if size.Width != 16 || size.Height != 12 {
		t.Errorf("the thumbnail is %d by %d, want 16 by 12", size.Width, size.Height)
	}
}
