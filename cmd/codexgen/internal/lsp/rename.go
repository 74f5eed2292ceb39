package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/unicode/norm"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/survey"
	"github.com/codexgen/codexgen/lower"
)

// renameable returns the word at a position, if what it names can be renamed.
func (q *query) renameable(at protocol.TextDocumentPositionParams) (*survey.Word, error) {
	_, w, err := q.nameAt(at)
	switch {
	case err != nil:
		return nil, err
	case w == nil:
		return nil, refuse("there is nothing here that can be renamed")
	case w.Object.Builtin || isBuiltinCopy(w.Pos.File.Path):
		return nil, refuse("%s is built in", w.Object.Name)
	}
	return w, nil
}

func (q *query) prepareRename(params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	w, err := q.renameable(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	return new(q.rangeOf(w.Pos)), nil
}

// rename knows no rule of naming or of scope. It tries the edits, and refuses them if anything else changes.
func (q *query) rename(params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	w, err := q.renameable(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	o, name := w.Object, norm.NFC.String(strings.TrimSpace(params.NewName))
	if name == "" {
		return nil, refuse("a name cannot be empty")
	}
	paths := q.inReachOf(o, o.Name, name)
	before, err := q.survey(paths...)
	if err != nil {
		return nil, err
	}
	var edits []diag.Edit
	for _, use := range q.usesOf(o, before...) {
		edit, inChapter := diag.Edit{Pos: use.Pos, Text: name}, isChapter(use.Pos.File.Path)
		if o.Kind == survey.Chapter && inChapter && !use.Declares {
			return nil, refuse("%s cites %s by the name of its file, so rename the file and its cites first", filepath.Base(use.Pos.File.Path), o.Name)
		}
		if !inChapter && (use.Declares || o.Kind == survey.Parameter) {
			edit.Text = spellKey(use.Pos, name)
		}
		edits = append(edits, edit)
	}
	renamed := q.edited(edits)
	after, err := renamed.survey(paths...)
	if err != nil {
		return nil, err
	}
	if harm := cmp.Or(q.newFault(renamed, paths), q.newMeaning(before, after), q.newEntry(before, after)); harm != "" {
		return nil, refuse("%s cannot be renamed to %s: %s", o.Name, name, harm)
	}
	return q.workspaceEdit(edits), nil
}

var bareKey = regexp.MustCompile(`^[\w-]*$`)

// spellKey returns a name as it must be written at that place in a plan.
func spellKey(at diag.Pos, name string) string {
	if bareKey.MatchString(name) || strings.ContainsAny(at.File.Text[max(at.Start-1, 0):at.Start], `"'`) {
		return name
	}
	return strconv.Quote(name)
}

// edited returns the view after the edits, of which those of each file are in order.
func (v *view) edited(edits []diag.Edit) *view {
	next := v.clone()
	pieces, copied := map[*diag.File][]string{}, map[*diag.File]int32{}
	for _, edit := range edits {
		file := edit.Pos.File
		pieces[file], copied[file] = append(pieces[file], file.Text[copied[file]:edit.Pos.Start], edit.Text), edit.Pos.End
	}
	for file, end := range copied {
		next.open[v.uriOf(file.Path)] = &document{text: strings.Join(pieces[file], "") + file.Text[end:]}
	}
	return next
}

// newFault returns a fault of a batch that has more of them in the next view, or "".
func (v *view) newFault(next *view, paths []string) string {
	for _, b := range v.batchesOf(paths) {
		isWarning := func(d *diag.Diagnostic) bool { return d.Warning }
		before, after := slices.DeleteFunc(v.check(b), isWarning), slices.DeleteFunc(next.check(b), isWarning)
		if len(after) > len(before) {
			isNew := func(d *diag.Diagnostic) bool {
				return !slices.ContainsFunc(before, func(old *diag.Diagnostic) bool { return old.Message == d.Message })
			}
			return after[max(slices.IndexFunc(after, isNew), 0)].Message
		}
	}
	return ""
}

// A rank is a word's file, and how many words stand before it there. A rename changes neither.
type rank struct {
	file  uri.URI
	index int
}

// meanings returns the words of the files by rank, and the rank of what each of them names.
func (v *view) meanings(files []*survey.File) (words map[rank]*survey.Word, named map[rank]rank) {
	ranks := map[place]rank{}
	words, named = map[rank]*survey.Word{}, map[rank]rank{}
	for _, file := range files {
		key := v.placeOf(file.Source.Span(0, 0)).file
		for i, w := range file.Words {
			ranks[place{key, w.Pos.Start}], words[rank{key, i}] = rank{key, i}, w
		}
	}
	keys := map[*diag.File]uri.URI{}
	for r, w := range words {
		if o := w.Object; o != nil {
			if _, known := keys[o.Pos.File]; !known {
				keys[o.Pos.File] = v.placeOf(o.Pos).file
			}
			named[r] = ranks[place{keys[o.Pos.File], o.Pos.Start}]
		}
	}
	return words, named
}

// newMeaning says which word would no longer name what it did, or returns "".
func (v *view) newMeaning(before, after []*survey.File) string {
	words, meant := v.meanings(before)
	newWords, means := v.meanings(after)
	if len(newWords) != len(words) {
		return "that is not one name"
	}
	inOrder := func(a, b rank) int { return cmp.Or(cmp.Compare(a.file, b.file), a.index-b.index) }
	for _, r := range slices.SortedFunc(maps.Keys(meant), inOrder) {
		if now, names := means[r]; !names || now != meant[r] {
			w := words[r]
			return fmt.Sprintf("the %s on line %d of %s would mean something else", w.Text(), w.Pos.Line(), filepath.Base(w.Pos.File.Path))
		}
	}
	return ""
}

// newEntry says if a host would see other entries or parameters, as it would without gid, or returns "".
func (v *view) newEntry(before, after []*survey.File) string {
	shapes := func(file *survey.File) (params []int) {
		for o := range file.Root.Within() {
			if entry, ok := lower.EntryOf(o.Def, v.Dialect); ok {
				params = append(params, len(entry.Params))
			}
		}
		return params
	}
	if !slices.Equal(shapes(before[0]), shapes(after[0])) { // The file that declares the name comes first.
		return "that would change which definitions are entries, or what a host gives them"
	}
	return ""
}
