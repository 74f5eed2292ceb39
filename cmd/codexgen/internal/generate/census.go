package generate

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/builtinplan"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// maxCensusFiles is how many files and folders a census looks at before it gives up.
const maxCensusFiles = 200_000

var errTooMany = errors.New("too many files")

// A census holds the chapters and demos that exist, on disk or built in, whether or not
// the command names them. One that could not be taken is nil, and lacks nothing.
type census struct {
	titles map[string]bool
	demos  map[string][][]string // for each demo of a name, the titles that it needs
}

// census returns a function that takes the census for a folder, if it is ever called.
// Files beside the chapters come from those alone, but any chapter of the project may be
// written to a folder that -o names.
func (f *folder) census(target Target) func() *census {
	return sync.OnceValue(func() *census {
		root, deep := f.dir, target.Dir != ""
		if deep {
			root = projectRoot(f.dir, f.Source.Chapters)
		}
		if deep && root == filepath.Dir(root) {
			return nil // a whole disk is no project
		}
		c := &census{map[string]bool{}, map[string][][]string{}}
		if c.walk(builtinplan.FS(), true) != nil || c.walk(os.DirFS(root), deep) != nil {
			return nil
		}
		if f.PlanPath != "" {
			c.addPlan(os.DirFS(filepath.Dir(f.PlanPath)), filepath.Base(f.PlanPath))
		}
		return c
	})
}

// lacks reports whether the owner is gone. A demo goes with any of its chapters.
func (c *census) lacks(owner output.Owner) bool {
	if c == nil {
		return false
	}
	lacksTitle := func(title string) bool { return !c.titles[title] }
	if owner.Kind == output.Chapter {
		return lacksTitle(owner.Name)
	}
	return !slices.ContainsFunc(c.demos[owner.Name], func(needs []string) bool { return !slices.ContainsFunc(needs, lacksTitle) })
}

func (c *census) walk(fsys fs.FS, deep bool) error {
	seen := 0
	return fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case err != nil: // a folder that cannot be read can give no chapter to any command
		case seen > maxCensusFiles:
			return errTooMany
		case entry.IsDir() && path != "." && (!deep || entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case workspace.IsChapter(entry.Name()):
			c.titles[workspace.TitleOf(fsys, path)] = true
		case filepath.Ext(path) == ".toml":
			c.addPlan(fsys, path)
		}
		return nil
	})
}

func (c *census) addPlan(fsys fs.FS, path string) {
	var outline struct {
		Demo []struct {
			Name string
			Pass []struct{ Entry string }
		}
	}
	_ = toml.Unmarshal(readText(fsys, path), &outline) // what is not a plan has no demos
	for _, demo := range outline.Demo {
		var needs []string
		for _, pass := range demo.Pass {
			needs = append(needs, pass.Entry[:max(strings.LastIndexByte(pass.Entry, '.'), 0)])
		}
		c.demos[demo.Name] = append(c.demos[demo.Name], needs)
	}
}

// readText returns nothing for a file that cannot be read.
func readText(fsys fs.FS, path string) []byte {
	data, _ := fs.ReadFile(fsys, path)
	text, _ := io.ReadAll(diag.Decode(bytes.NewReader(data)))
	return text
}

// projectRoot returns the repository or module that holds both dir and the chapters.
// Failing that it is the working folder, or else the nearest folder that holds them all.
func projectRoot(dir string, chapters []*typed.Chapter) string {
	common := absolute(dir)
	for _, chapter := range chapters {
		for !holds(common, absolute(chapter.Pos.File.Path)) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	for _, marker := range []string{".git", "go.mod"} {
		if path := workspace.FindAbove(common, marker); path != "" {
			return filepath.Dir(path)
		}
	}
	if work := absolute("."); holds(work, common) {
		return work
	}
	return common
}

func holds(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
