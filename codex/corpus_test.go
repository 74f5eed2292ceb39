package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// realChapters returns the chapters of the checkout at $COBBLESTONE that match the patterns.
func realChapters(tb testing.TB, patterns ...string) (paths []string) {
	root := os.Getenv("COBBLESTONE")
	if root == "" {
		tb.Skip("set COBBLESTONE to a checkout to read the real chapters")
	}
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil || len(matches) == 0 {
			tb.Fatalf("nothing in %s matches %s: %v", root, pattern, err)
		}
		for _, match := range matches {
			paths = append(paths, filepath.Join(root, match))
		}
	}
	return paths
}

const kernels = "apps/*/kernels/*.codex"

func TestRealChapters(t *testing.T) {
	paths := realChapters(t, kernels, "codex/plugs/wgsl/arms/*.codex", "codex/foreword/gpu/*Kernels.codex")
	program, err := Load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	chapters := program.Chapters
	if len(chapters) != len(paths) {
		t.Errorf("%d chapters from %d files", len(chapters), len(paths))
	}
	for _, chapter := range chapters {
		for _, warning := range chapter.Warnings {
			if !strings.Contains(warning.Message, "still open") { // as one real act is
				t.Error(warning)
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	paths := realChapters(b, kernels)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Load(paths...); err != nil {
			b.Fatal(err)
		}
	}
}
