package codex

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/codexgen/codexgen/codex/internal/check"
	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/quire"
)

// maxFileSize is how many bytes of text a chapter may have.
const maxFileSize = 4 << 20

// A loader reads each chapter of a batch once.
type loader struct {
	dialect   Dialect
	open      func(path string) (fs.File, error)
	canonical func(path string) (string, error) // the one path of a file that has several
	quires    quire.Finder
	missed    []string // where the chapters that were not found may yet appear
	byPath    map[string]*check.Chapter
	chapters  []*check.Chapter
	faults    diag.List
}

func newLoader(dialect Dialect, open func(string) (fs.File, error), canonical func(string) (string, error)) *loader {
	return &loader{dialect: dialect, open: open, canonical: canonical, quires: quire.Finder{Open: open}, byPath: map[string]*check.Chapter{}}
}

func (l *loader) load(paths []string) (program *Program, err error) {
	program = &Program{WideIntegers: l.dialect.Wide, WideReals: l.dialect.Wide, WideAtomics: l.dialect.Wide}
	defer diag.Recover(&err, diag.Pos{})
	files, errs := make([]*syntax.File, len(paths)), make([]error, len(paths))
	var group sync.WaitGroup
	for i, path := range paths {
		group.Go(func() { files[i], errs[i] = l.parse(path) })
	}
	library := l.dialect.builtins()
	group.Wait()
	for i, file := range files {
		if l.faults.Add(errs[i]); errs[i] == nil {
			l.add(file)
		}
	}
	named := slices.Clone(l.chapters)
	for i := 0; i < len(l.chapters); i++ {
		l.link(l.chapters[i], library)
	}
	check.Chapters(l.chapters, library)
	for _, chapter := range l.chapters {
		program.Read = append(program.Read, chapter.Source.Path)
	}
	program.Missed = l.missed

	for _, chapter := range named {
		faults := chapter.Faults()
		if l.faults = append(l.faults, faults...); len(faults) == 0 {
			program.Chapters = append(program.Chapters, chapter.Typed)
		}
	}
	return program, l.faults.Err()
}

func (l *loader) parse(path string) (_ *syntax.File, err error) {
	file, err := l.open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(diag.Decode(file), maxFileSize+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s: a chapter may be at most %d MB", path, maxFileSize>>20)
	}
	source := &diag.File{Path: path, Text: string(text)}
	defer diag.Recover(&err, source.Span(0, 0))
	return syntax.Parse(source), nil
}

func (l *loader) key(path string) string {
	key, err := l.canonical(path)
	l.faults.Add(err)
	return key
}

// add returns the chapter of a file, which is new unless the file has been read before.
func (l *loader) add(file *syntax.File) *check.Chapter {
	key := l.key(file.Source.Path)
	if l.byPath[key] == nil {
		l.byPath[key] = check.NewChapter(file)
		l.chapters = append(l.chapters, l.byPath[key])
	}
	return l.byPath[key]
}

// link sets the cites of a chapter, and reads those that are not built in.
func (l *loader) link(chapter *check.Chapter, library *check.Library) {
	for _, decl := range chapter.Decls {
		if decl.Cite == nil {
			continue
		}
		title := strings.Join(decl.Cite.Title, " ")
		cited, asWritten := library.Gpu[title], l.dialect.SourceMath && title == deviceMath
		if !strings.EqualFold(decl.Cite.Quire, "gpu") || cited == nil || asWritten {
			cited = l.find(chapter.Source.Path, decl.Cite.Quire, title)
		}
		if cited == nil && asWritten {
			chapter.Diagnostics.Errorf(chapter.Over(decl.Cite.Span), "the source of %s is neither beside this chapter nor in its checkout", title).
				Suggest("copy it from %s, or use the built-in one", quire.Checkout["gpu"])
			cited = library.Gpu[title] // so that its names are not faults too
		}
		chapter.Cites = append(chapter.Cites, check.Cite{Cite: decl.Cite, Chapter: cited})
	}
}

// find returns the chapter that the file at from cites, or nil if there is none.
func (l *loader) find(from, quireName, title string) *check.Chapter {
	if chapter := l.findIn(filepath.Dir(from), title); chapter != nil {
		return chapter
	}
	dir := filepath.Dir(l.key(from))
	for _, folder := range l.quires.Folders(dir, quireName) {
		if chapter := l.findIn(folder, title); chapter != nil {
			return chapter
		}
	}
	for _, folder := range l.quires.Expected(dir, quireName) {
		l.missed = append(l.missed, filepath.Join(folder, title+".codex"))
	}
	return nil
}

func (l *loader) findIn(folder, title string) *check.Chapter {
	for _, name := range slices.Compact([]string{title, strings.ReplaceAll(title, " ", "")}) {
		path := filepath.Join(folder, name+".codex")
		if chapter := l.byPath[l.key(path)]; chapter != nil {
			return chapter
		}
		if file, err := l.parse(path); err == nil {
			return l.add(file)
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			l.faults.Add(err)
		}
	}
	return nil
}
