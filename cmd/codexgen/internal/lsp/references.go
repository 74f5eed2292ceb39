package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"golang.org/x/text/unicode/norm"

	"github.com/codexgen/codexgen/internal/survey"
)

func (q *query) definition(params *protocol.DefinitionParams) (*protocol.Location, error) {
	_, w, err := q.nameAt(params.TextDocumentPositionParams)
	if w == nil || w.Object.Pos.File == nil {
		return nil, err
	}
	at, err := q.locate(w.Object.Pos)
	return &at, err
}

func (q *query) highlights(params *protocol.DocumentHighlightParams) (marks []protocol.DocumentHighlight, _ error) {
	file, w, err := q.nameAt(params.TextDocumentPositionParams)
	if w == nil {
		return nil, err
	}
	for _, use := range q.usesOf(w.Object, file) {
		mark := protocol.DocumentHighlight{Range: q.rangeOf(use.Pos), Kind: protocol.DocumentHighlightKindRead}
		if use.Declares {
			mark.Kind = protocol.DocumentHighlightKindWrite
		}
		marks = append(marks, mark)
	}
	return marks, nil
}

func (q *query) references(params *protocol.ReferenceParams) (locations []protocol.Location, _ error) {
	_, w, err := q.nameAt(params.TextDocumentPositionParams)
	if w == nil {
		return nil, err
	}
	files, err := q.survey(q.inReachOf(w.Object, w.Object.Name)...)
	for _, use := range q.usesOf(w.Object, files...) {
		if use.Declares && !params.Context.IncludeDeclaration || !use.Declares && isBuiltin(use.Pos.File) && !isBuiltin(w.Pos.File) {
			continue
		}
		at, err := q.locate(use.Pos)
		if err != nil {
			return nil, err
		}
		locations = append(locations, at)
	}
	return locations, err
}

// inReachOf returns the file that declares o, and those that could use it and hold one of the names.
func (v *view) inReachOf(o *survey.Object, names ...string) (paths []string) {
	if hasPlace(o.Pos) {
		paths = []string{o.Pos.File.Path}
	}
	if slices.Contains([]survey.Kind{survey.Local, survey.TypeParameter, survey.Demo, survey.Buffer}, o.Kind) {
		return paths
	}
	home := paths
	for _, path := range v.everything() {
		if o.Kind == survey.Parameter && isChapter(path) || v.among(home, path) {
			continue
		}
		text := norm.NFC.String(v.read(path))
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) }) {
			paths = append(paths, path)
		}
	}
	return paths
}

// usesOf returns the words that name o, which may be of another survey.
func (v *view) usesOf(o *survey.Object, files ...*survey.File) (uses []*survey.Word) {
	declared, isSame := v.placeOf(o.Pos), map[*survey.Object]bool{nil: false}
	for _, file := range files {
		for _, w := range file.Words {
			if _, known := isSame[w.Object]; !known {
				isSame[w.Object] = w.Object.Name == o.Name && v.placeOf(w.Object.Pos) == declared
			}
			if isSame[w.Object] {
				uses = append(uses, w)
			}
		}
	}
	return uses
}
