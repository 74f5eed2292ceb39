package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
)

// Inputs returns the paths of the files that the batch was made from: chapters,
// those that they cite, plans and seeds. It serves for a batch with faults too.
func (b *Batch) Inputs() []string { return slices.Concat(b.Source.Read, b.plans, b.seeds) }

// Awaited returns the paths at which a new chapter could mend the batch's faults.
func (b *Batch) Awaited() []string {
	if b.Incomplete {
		return b.Source.Missed
	}
	return nil
}

// Seeds returns the paths of the files and images that the batch's plans read.
func (b *Batch) Seeds() []string { return b.seeds }

// Sources returns the chapters of a demo's passes, and then those that they use.
func (b *Batch) Sources(demo *plan.Demo) []*diag.File {
	var chapters []*typed.Chapter
	for _, chapter := range slices.Concat(b.Source.Chapters, b.hostSources) {
		if slices.ContainsFunc(demo.Passes, func(pass *plan.Pass) bool { return pass.Entry.Chapter.Pos == chapter.Pos }) {
			chapters = append(chapters, chapter)
		}
	}
	return WithUsed(chapters...)
}

// SourceOf returns a program of the one chapter that a chapter of the batch was lowered from.
func (b *Batch) SourceOf(chapter *ir.Chapter) *typed.Program {
	program := *b.Source
	if slices.Contains(b.Hosts, chapter) {
		program = typed.Program{Chapters: b.hostSources}
	}
	i := slices.IndexFunc(program.Chapters, func(c *typed.Chapter) bool { return c.Pos == chapter.Pos })
	program.Chapters = program.Chapters[i : i+1]
	return &program
}

// WithUsed returns the files of the chapters, and then of all that they use, however indirectly.
func WithUsed(chapters ...*typed.Chapter) []*diag.File {
	var files []*diag.File
	for queue := slices.Clone(chapters); len(files) < len(queue); {
		chapter := queue[len(files)]
		files = append(files, chapter.Pos.File)
		for _, used := range chapter.Uses {
			if !slices.Contains(queue, used) {
				queue = append(queue, used)
			}
		}
	}
	return files
}

// Folders returns the folders in which a new chapter or plan could join those that the patterns name.
func Folders(patterns []string) []string {
	var folders []string
	for _, pattern := range patterns {
		root, deep := pattern, filepath.Base(pattern) == "..."
		if deep || hasChapterExt(pattern) {
			root = filepath.Dir(pattern)
		}
		matches, _ := glob(root) // Load reports a bad pattern
		for _, dir := range append(matches, root) {
			_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
				switch {
				case err != nil || !entry.IsDir(): // and likewise what cannot be read
				case path != "." && (!deep || isIgnored(entry.Name())):
					return fs.SkipDir
				default:
					folders = append(folders, filepath.Join(dir, path))
				}
				return nil
			})
		}
	}
	return folders
}

// IsSource reports whether a file's name is that of a chapter or of a default plan.
func IsSource(path string) bool {
	return isChapter(filepath.Base(path)) || filepath.Base(path) == DefaultPlan
}
