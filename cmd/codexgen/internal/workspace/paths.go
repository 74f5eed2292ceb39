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
	if below, _ := filepath.Glob(filepath.Join(pattern, "*", "*"+chapterExt)); len(below) > 0 {
		fault.Suggest("write %s/... for the folders below it", filepath.Clean(pattern))
	}
	return fault
}

func match(pattern string) ([]string, error) {
	root, deep := pattern, filepath.Base(pattern) == "..."
	if deep {
		root = filepath.Dir(pattern)
	}
	// A path that exists stands for itself, even if it holds a bracket or a star.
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
	matches, err := filepath.Glob(root)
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
		} else if IsChapter(filepath.Base(path)) {
			paths = append(paths, path)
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
		case !entry.IsDir() && IsChapter(entry.Name()):
			paths = append(paths, filepath.Join(dir, path))
		}
		return nil
	})
	return paths, err
}

// IsChapter reports whether a file of that name is a chapter. It leaves out hidden files, such as an editor's lock files.
func IsChapter(name string) bool {
	return hasChapterExt(name) && !strings.HasPrefix(name, ".")
}

func hasChapterExt(path string) bool { return strings.EqualFold(filepath.Ext(path), chapterExt) }

// isIgnored reports whether folder/... passes a folder by, as the go command would.
func isIgnored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") || name == "testdata"
}

// RealFolder returns one spelling for the folder of a file, by whatever links it is reached.
func RealFolder(file string) string {
	dir := absolute(filepath.Dir(file))
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// FindAbove returns the path of the nearest file of that name in dir or above it, or "".
func FindAbove(dir, name string) string {
	for dir = absolute(dir); ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
