package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

const chapterExt = ".codex"

// Chapters returns the chapter files that the patterns name, passing over a pattern that has a fault.
func Chapters(patterns ...string) []string { return expand(patterns, new(diag.List)) }

// expand returns the chapter files that the patterns name, each once.
// A pattern is a file, a folder, folder/... or a glob.
func expand(patterns []string, faults *diag.List) []string {
	var paths []string
	seen := map[string]bool{}
	for _, pattern := range patterns {
		found, err := match(pattern)
		if err == nil && len(found) == 0 {
			err = noChapters(pattern)
		}
		faults.Add(err)
		for _, path := range found {
			if key := filepath.Join(RealFolder(path), filepath.Base(path)); !seen[key] {
				seen[key] = true
				paths = append(paths, filepath.Clean(path))
			}
		}
	}
	return paths
}

func noChapters(pattern string) error {
	fault := diag.Errorf(diag.Pos{}, "%s: no %s files here", pattern, chapterExt)
	if below, _ := glob(filepath.Join(pattern, "*", "*"+chapterExt)); len(below) > 0 {
		fault.Suggest("write %s/... for the folders below it", filepath.Clean(pattern))
	}
	return fault
}

func match(pattern string) ([]string, error) {
	root, deep := pattern, filepath.Base(pattern) == "..."
	if deep {
		root = filepath.Dir(pattern)
	}
	info, err := os.Stat(root)
	switch {
	case err == nil && info.IsDir():
		return chaptersIn(root, deep)
	case err == nil && !hasChapterExt(root):
		return nil, diag.Errorf(diag.Pos{}, "%s: a chapter's file ends in %s", root, chapterExt).
			Suggest("name chapters or their folder, and a plan with -plan")
	case err == nil:
		return []string{root}, nil
	case !strings.ContainsAny(root, "*?["):
		return nil, fmt.Errorf("%s: %w", pattern, errors.Unwrap(err))
	}
	matches, err := glob(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	var paths []string
	for _, path := range matches {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			inside, err := chaptersIn(path, deep)
			if err != nil {
				return nil, err
			}
			paths = append(paths, inside...)
		} else if isChapter(filepath.Base(path)) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// glob is like [filepath.Glob], but each part of the pattern that exists stands for itself.
func glob(pattern string) ([]string, error) {
	pattern = filepath.Clean(pattern)
	if _, err := os.Lstat(pattern); err == nil {
		return []string{pattern}, nil
	} else if pattern == filepath.Dir(pattern) {
		return nil, nil
	}
	dirs, err := glob(filepath.Dir(pattern))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, dir := range dirs {
		names := []string{filepath.Base(pattern)}
		if _, err := os.Lstat(filepath.Join(dir, names[0])); err != nil {
			if names, err = fs.Glob(os.DirFS(dir), names[0]); err != nil {
				return nil, err
			}
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, nil
}

// chaptersIn lists the chapters of a folder, and if deep those of the folders below it.
func chaptersIn(dir string, deep bool) ([]string, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case entry.IsDir() && path != "." && (!deep || isIgnored(entry.Name())):
			return fs.SkipDir
		case !entry.IsDir() && isChapter(entry.Name()):
			paths = append(paths, filepath.Join(dir, path))
		}
		return nil
	})
	return paths, err
}

// isChapter leaves out hidden files, such as an editor's lock files.
func isChapter(name string) bool {
	return hasChapterExt(name) && !strings.HasPrefix(name, ".")
}

func hasChapterExt(path string) bool { return strings.EqualFold(filepath.Ext(path), chapterExt) }

// isIgnored reports whether folder/... passes a folder by, as the go command would.
func isIgnored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "testdata"
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
