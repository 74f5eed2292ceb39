package lsp

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/uri"
	"golang.org/x/text/unicode/norm"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
)

// A batch is what one run of gen would read: a folder, with its own plan unless another is named.
// Without a folder it is the one in the Options.
type batch struct {
	folder, plan string
	part         string // if set, the batch is cut down to this chapter and those that may cite it
}

func isChapter(path string) bool { return strings.EqualFold(filepath.Ext(path), ".codex") }

var demoHeader = regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*\[\[[ \t]*demo[ \t]*\]\]`)

// isPlan tells a plan from the other TOML files that an editor sends.
func (v *view) isPlan(path string) bool {
	return filepath.Base(path) == workspace.DefaultPlan || v.isNamedPlan(path) ||
		strings.EqualFold(filepath.Ext(path), ".toml") && demoHeader.MatchString(v.read(path))
}

func (v *view) isNamedPlan(path string) bool {
	return filepath.IsAbs(v.Plan) && v.uriOf(v.Plan) == v.uriOf(path)
}

func (v *view) exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || v.open[v.uriOf(path)] != nil
}

func (v *view) among(paths []string, path string) bool {
	file := v.uriOf(path)
	return slices.ContainsFunc(paths, func(other string) bool { return v.uriOf(other) == file })
}

// batchOf returns the batch of a chapter or a plan. No other file has one.
func (v *view) batchOf(path string) (b batch, ok bool) {
	switch {
	case isBuiltinCopy(path) || !isChapter(path) && !v.isPlan(path):
		return b, false
	case v.Paths != nil && v.among(slices.Concat(v.inputs(b)), path):
		return b, true
	case isChapter(path) || filepath.Base(path) == workspace.DefaultPlan:
		return batch{folder: filepath.Dir(path)}, true
	}
	return batch{folder: filepath.Dir(path), plan: path}, true
}

// batchesOf returns the batches of the files, each once.
func (v *view) batchesOf(paths []string) (batches []batch) {
	for _, path := range paths {
		if b, ok := v.batchOf(path); ok && !slices.Contains(batches, b) {
			batches = append(batches, b)
		}
	}
	return batches
}

// openPaths returns the open files, starting with the one that changed last.
func (v *view) openPaths() (paths []string) {
	for _, file := range slices.Sorted(maps.Keys(v.open)) {
		if file == v.latest {
			paths = slices.Insert(paths, 0, file.FsPath())
		} else {
			paths = append(paths, file.FsPath())
		}
	}
	return paths
}

// inputs returns the paths of the files of a batch, also of those that have never been saved.
func (v *view) inputs(b batch) (chapters, plans []string) {
	plan, folders := b.plan, []string{b.folder}
	if b.folder == "" {
		chapters, plan, folders = workspace.Chapters(v.Paths...), v.Plan, nil
		for _, path := range chapters {
			folders = append(folders, filepath.Dir(path))
		}
	} else {
		chapters = v.chaptersIn(b.folder)
	}
	if b.part != "" {
		chapters, _ = v.citing(b.part, chapters)
		return chapters, nil
	}
	if plan != "" {
		return chapters, []string{plan}
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		if path := filepath.Join(folder, workspace.DefaultPlan); v.exists(path) {
			plans = append(plans, path)
		}
	}
	return chapters, plans
}

// citing returns the chapter at path and those that may cite it, however indirectly, and how many bytes the others have.
func (v *view) citing(path string, chapters []string) (found []string, others int) {
	texts := map[string]string{}
	for _, chapter := range chapters {
		if v.uriOf(chapter) == v.uriOf(path) {
			found = append(found, chapter)
		} else {
			texts[chapter] = strings.ReplaceAll(norm.NFC.String(v.read(chapter)), " ", "")
		}
	}
	for i := 0; i < len(found); i++ {
		cite := "chapter" + strings.ReplaceAll(stem(found[i]), " ", "")
		for _, chapter := range chapters {
			if strings.Contains(texts[chapter], cite) {
				found, texts[chapter] = append(found, chapter), ""
			}
		}
	}
	for _, text := range texts {
		others += len(text)
	}
	return found, others
}

// stem returns what a cite calls the chapter at path.
func stem(path string) string {
	return norm.NFC.String(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// maxNeedless is how many bytes of chapters are checked along with one on which they have no bearing.
const maxNeedless = 16 << 10

// quickest returns what to check for the faults of one file: its batch or, if that saves much, a part of it.
func (v *view) quickest(b batch, path string) batch {
	if chapters, _ := v.inputs(b); isChapter(path) && v.among(chapters, path) {
		if _, others := v.citing(path, chapters); others > maxNeedless {
			b.part = path
		}
	}
	return b
}

func (v *view) chaptersIn(folder string) []string {
	chapters := workspace.Chapters(folder)
	for _, path := range v.openPaths() {
		if isChapter(path) && uri.File(filepath.Dir(path)) == uri.File(folder) && !v.among(chapters, path) {
			chapters = append(chapters, path)
		}
	}
	slices.Sort(chapters)
	return chapters
}

// everything returns the chapters and plans that are under the editor's folders, in the Options' batch, or beside an open file.
func (v *view) everything() (paths []string) {
	patterns := slices.Clone(v.Paths)
	for _, root := range v.roots {
		patterns = append(patterns, filepath.Join(root, "..."))
	}
	for _, path := range v.openPaths() {
		patterns = append(patterns, filepath.Dir(path))
	}
	candidates, seen := slices.Concat(v.openPaths(), workspace.Chapters(patterns...)), map[uri.URI]bool{}
	if filepath.IsAbs(v.Plan) {
		candidates = append(candidates, v.Plan)
	}
	for _, path := range slices.Clone(candidates) {
		if folder := filepath.Dir(path); !seen[uri.File(folder)] {
			seen[uri.File(folder)] = true
			names, _ := fs.Glob(os.DirFS(folder), "*.toml") // The pattern is sound.
			for _, name := range names {
				candidates = append(candidates, filepath.Join(folder, name))
			}
		}
	}
	for _, path := range candidates {
		if file := v.uriOf(path); !seen[file] && !isBuiltinCopy(path) && (isChapter(path) || v.isPlan(path)) {
			seen[file], paths = true, append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
