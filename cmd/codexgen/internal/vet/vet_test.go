package vet_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/vet"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
)

// findings vets two frames of each demo of a batch.
func findings(t *testing.T, batch *workspace.Batch, workers int) diag.List {
	t.Helper()
	checker, err := vet.NewChecker(batch)
	if err != nil {
		t.Fatal(err)
	}
	for _, demo := range batch.Demos {
		if err := checker.Play(t.Context(), demo, runner.Frames{Last: 1}, runner.Options{Workers: workers}); err != nil {
			t.Fatal(err)
		}
	}
	return checker.Findings()
}

// TestCases runs each archive's chapter under its plan. Missing and surplus findings both fail.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			batch := unpack(t, path)
			found := findings(t, batch, 1)
			if parallel := findings(t, batch, 8); parallel.Error() != found.Error() {
				t.Errorf("one worker finds:\n%v\nbut eight find:\n%v", found, parallel)
			}
			for number, wants := range expectations(batch.Chapters[0].Pos.File.Text) {
				for _, want := range wants {
					i := slices.IndexFunc(found, func(d *diag.Diagnostic) bool { return d.Pos.Line() == number && d.Message == want })
					if i < 0 {
						t.Errorf("line %d: missing: %s", number, want)
						continue
					}
					found = slices.Delete(found, i, i+1)
				}
			}
			if len(found) > 0 {
				t.Errorf("surplus:\n%v", found)
			}
		})
	}
}

// expectations returns the findings wanted on each line, which the prose above it quotes.
func expectations(text string) map[int][]string {
	byLine := map[int][]string{}
	var pending []string
	for i, line := range strings.Split(text, "\n") {
		if want, ok := strings.CutPrefix(line, " want "); ok {
			pending = append(pending, want)
		} else {
			byLine[i+1], pending = pending, nil
		}
	}
	return byLine
}

func unpack(t *testing.T, path string) *workspace.Batch {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	batch, err := workspace.Load([]string{dir}, "")
	if err != nil {
		t.Fatal(err)
	}
	return batch
}
