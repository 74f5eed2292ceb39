package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/survey"
)

// A query is one piece of work on a view, for one goroutine.
type query struct {
	*view
	texts map[string]*text // by path
}

func (v *view) query() *query { return &query{v, map[string]*text{}} }

func (q *query) text(source *diag.File) *text {
	if q.texts[source.Path] == nil {
		raw := source.Text
		if !isBuiltin(source) {
			raw = q.read(source.Path)
		}
		q.texts[source.Path] = newText(raw)
	}
	return q.texts[source.Path]
}

func (q *query) rangeOf(pos diag.Pos) protocol.Range {
	t := q.text(pos.File)
	return protocol.Range{Start: t.position(pos.Start), End: t.position(max(pos.Start, pos.End))}
}

// locate fails only for a built-in chapter that cannot be copied out.
func (q *query) locate(pos diag.Pos) (_ protocol.Location, err error) {
	path := pos.File.Path
	if isBuiltin(pos.File) {
		path, err = copyOut(pos.File)
	}
	return protocol.Location{URI: q.uriOf(path), Range: q.rangeOf(pos)}, err
}

// A place is where a word starts, in terms that hold from one survey to another, and by whatever path its file is reached.
type place struct {
	file  uri.URI
	start int32
}

func (v *view) placeOf(pos diag.Pos) place {
	switch {
	case pos.File == nil:
		return place{}
	case isBuiltin(pos.File):
		return place{uri.URI(pos.File.Path), pos.Start}
	}
	if path, err := filepath.EvalSymlinks(pos.File.Path); err == nil {
		return place{uri.File(path), pos.Start}
	}
	return place{v.uriOf(pos.File.Path), pos.Start}
}

// survey returns the chapters and plans at paths that can be read, the chapters that those cite, and the built-in ones.
func (v *view) survey(paths ...string) ([]*survey.File, error) {
	chapters, err := v.Survey(v, slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isChapter(path) })...)
	if err != nil {
		return nil, err
	}
	files := chapters.Files
	for _, path := range slices.DeleteFunc(slices.Clone(paths), isChapter) {
		if b, ok := v.batchOf(path); ok {
			runs, _ := v.inputs(b)
			if chapters, err = v.Survey(v, runs...); err != nil {
				return nil, err
			}
			if plan, err := (demoplan.Options{FS: v}).Survey(path, chapters); err == nil {
				files = append(files, (*survey.File)(plan))
			}
		}
	}
	seen := map[place]bool{}
	return slices.DeleteFunc(files, func(f *survey.File) (again bool) {
		start := v.placeOf(f.Source.Span(0, 0))
		again, seen[start] = seen[start], true
		return again
	}), nil
}

// surveyOf returns nil if the file is no chapter or plan that can be read.
func (v *view) surveyOf(file uri.URI) (*survey.File, error) {
	if !file.IsFile() {
		return nil, nil
	}
	path := file.FsPath()
	files, err := v.survey(path)
	for _, f := range slices.Backward(files) { // A built-in chapter, which comes later, stands for its copy.
		if f.Source.Path == path || isBuiltinCopy(path) && isBuiltin(f.Source) && strings.HasSuffix(path, copyName(f.Source)) {
			return f, nil
		}
	}
	return nil, err
}

// nameAt returns the file, and the word at a position if that names an object.
func (q *query) nameAt(at protocol.TextDocumentPositionParams) (*survey.File, *survey.Word, error) {
	file, err := q.surveyOf(at.TextDocument.URI)
	if file == nil {
		return nil, nil, err
	}
	if w := file.NameAt(q.text(file.Source).offset(at.Position)); w != nil && w.Object != nil {
		return file, w, nil
	}
	return file, nil, nil
}
