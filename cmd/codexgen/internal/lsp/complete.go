package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/quire"
	"github.com/codexgen/codexgen/internal/survey"
	"github.com/codexgen/codexgen/lower"
)

// complete puts a letter at the cursor, so that there is a name there, and asks what that could be.
func (q *query) complete(params *protocol.CompletionParams) ([]protocol.CompletionItem, error) {
	path := params.TextDocument.URI.FsPath()
	if _, ok := q.batchOf(path); !ok {
		return nil, nil
	}
	source := &diag.File{Path: path}
	source.Text = q.text(source).composed
	cursor := q.text(source).offset(params.Position)
	fillers := []string{"x"}
	if !isChapter(path) { // A line of a plan must be whole.
		fillers = append(fillers, `x"`, "x = 0", "x = 0 }", `x" }`)
	}
	for _, filler := range fillers {
		file, err := q.edited([]diag.Edit{{Pos: source.Span(int(cursor), int(cursor)), Text: filler}}).surveyOf(params.TextDocument.URI)
		if file == nil {
			return nil, err
		}
		if w := file.NameAt(cursor + 1); w != nil && w.Choices != nil && w.Pos.Start <= cursor {
			return q.items(source.Span(int(w.Pos.Start), int(cursor)), file.Root, q.choices(w)), nil
		}
	}
	return nil, nil
}

// choices narrows and widens those of a word by what the survey does not know: entries, and the files nearby.
func (q *query) choices(w *survey.Word) []survey.Choice {
	choices, path := w.Choices(), w.Pos.File.Path
	inPlan := !isChapter(path)
	switch {
	case w.Kind == survey.Chapter && inPlan:
		var entries []survey.Choice
		for _, chapter := range choices {
			for o := range chapter.Within() {
				if q.mayBeEntry(o) {
					entry := *o
					entry.Name = chapter.Name + "." + o.Name
					entries = append(entries, survey.Choice{Object: &entry})
				}
			}
		}
		return entries
	case w.Kind == survey.Chapter:
		for _, folder := range q.citable(w.Pos) {
			for _, other := range q.chaptersIn(folder) {
				if other != path {
					choices = append(choices, survey.Choice{Object: &survey.Object{Name: stem(other), Kind: survey.Chapter}})
				}
			}
		}
	case inPlan && w.Kind == survey.Parameter:
		return slices.DeleteFunc(choices, func(c survey.Choice) bool {
			_, given := q.entryParam(c.Object)
			return !given && ownerOf(c.Object).Def != nil
		})
	case inPlan && w.Kind != survey.Buffer:
		return slices.DeleteFunc(choices, func(c survey.Choice) bool { return !q.mayBeEntry(c.Object) })
	}
	return choices
}

// citable returns the folders in which the cite whose title is at pos looks.
func (q *query) citable(title diag.Pos) []string {
	dir := filepath.Dir(title.File.Path)
	words := strings.Fields(title.File.Text[:title.Start])
	for i, word := range slices.Backward(words) {
		if word == "cites" && i+1 < len(words) {
			return append([]string{dir}, (&quire.Finder{Open: q.Open}).Folders(dir, words[i+1])...)
		}
	}
	return []string{dir}
}

// mayBeEntry goes by the signature of a definition that has a fault.
func (q *query) mayBeEntry(o *survey.Object) bool {
	_, ok := lower.EntryOf(o.Def, q.Dialect)
	return ok || o.Def == nil && strings.Contains(o.Type, "[Device]")
}

// nearness orders the choices: locals, the chapter's own names, cited ones, built-in ones, and those that need a cite.
func nearness(c survey.Choice, home *survey.Object) int {
	return slices.Index([]bool{c.Kind == survey.Local || c.Kind == survey.Parameter, c.Home == home, c.Home != nil && !c.Builtin, !c.NeedsCite, true}, true)
}

// items returns a completion for each choice that a kernel can use, to stand in place of what has been typed.
func (q *query) items(typed diag.Pos, home *survey.Object, choices []survey.Choice) (items []protocol.CompletionItem) {
	seen := map[string]bool{"_": true}
	for _, c := range choices {
		if seen[c.Name] || c.Refusal != "" || c.Builtin && strings.HasPrefix(c.Name, "__") {
			continue
		}
		seen[c.Name] = true
		edit := diag.Edit{Pos: typed, Text: c.Name}
		if !isChapter(typed.File.Path) && c.Kind == survey.Parameter {
			edit.Text = spellKey(typed, c.Name)
		}
		item := protocol.CompletionItem{
			Label: c.Name, Kind: looks[c.Kind].completion, TextEdit: new(q.textEdit(edit)),
			SortText: protocol.NewOptional(strconv.Itoa(nearness(c, home)) + c.Name),
		}
		if c.Type != "" {
			item.Detail.Set(c.Type)
		}
		if c.Prose != "" {
			item.Documentation = protocol.String(c.Prose)
		}
		if end := int(home.Pos.End); c.NeedsCite && home.Pos.File != nil && end < int(typed.Start) {
			item.Detail.Set(fmt.Sprintf("%s (cites %s)", cmp.Or(c.Type, c.Name), c.Home.Name))
			item.AdditionalTextEdits = []protocol.TextEdit{q.textEdit(diag.Edit{Pos: typed.File.Span(end, end), Text: "\n  cites Gpu chapter " + c.Home.Name})}
		}
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b protocol.CompletionItem) int {
		first, _ := a.SortText.Get()
		second, _ := b.SortText.Get()
		return cmp.Compare(first, second)
	})
	return items
}
