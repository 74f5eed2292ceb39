package lsp

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/codexgen/codexgen/internal/survey"
	"github.com/codexgen/codexgen/lower"
)

func (q *query) hover(params *protocol.HoverParams) (*protocol.Hover, error) {
	_, w, err := q.nameAt(params.TextDocumentPositionParams)
	if w == nil || w.Object.Declaration == "" {
		return nil, err
	}
	o := w.Object
	code, paragraphs := o.Declaration, []string{o.Prose}
	if value, ok := lower.ValueOf(o.Def, q.Dialect); ok {
		code += " = " + value
	}
	if o.Refusal != "" {
		paragraphs = append(paragraphs, "It cannot be translated: "+o.Refusal+".")
	}
	if entry, ok := lower.EntryOf(o.Def, q.Dialect); ok {
		paragraphs = append(paragraphs, describeEntry(entry))
	}
	if param, ok := q.entryParam(o); ok {
		paragraphs = append(paragraphs, "It is "+describeParam(param)+".")
	}
	if home := o.Home; home != nil && home.Name != "" && o.Pos.File != w.Pos.File {
		paragraphs = append(paragraphs, "From "+home.Name+".")
	}
	return &protocol.Hover{Contents: q.markup(o, code, paragraphs), Range: new(q.rangeOf(w.Pos))}, nil
}

// ownerOf returns the definition of which o is a parameter, or nil.
func ownerOf(o *survey.Object) *survey.Object {
	if o.Kind == survey.Parameter {
		for def := range o.Home.Within() {
			if slices.Contains(def.Params, o) {
				return def
			}
		}
	}
	return nil
}

// entryParam describes o, if it is something that a host gives an entry.
func (q *query) entryParam(o *survey.Object) (lower.Param, bool) {
	if owner := ownerOf(o); owner != nil {
		entry, _ := lower.EntryOf(owner.Def, q.Dialect)
		if i := slices.IndexFunc(entry.Params, func(p lower.Param) bool { return p.Name == o.Name }); i >= 0 {
			return entry.Params[i], true
		}
	}
	return lower.Param{}, false
}

func describeEntry(e lower.Entry) string {
	text := fmt.Sprintf("An entry, with %d threads in a workgroup", e.Workgroup)
	if e.Axes {
		text += ", numbered by axis"
	}
	if e.SharedWords > 0 {
		text += fmt.Sprintf(", that share %d words", e.SharedWords)
	}
	if e.Barrier {
		text += ". It has a barrier"
	}
	lines := []string{text + "."}
	for _, param := range e.Params {
		lines = append(lines, "- "+param.Name+": "+describeParam(param))
	}
	return strings.Join(lines, "\n")
}

func describeParam(p lower.Param) string {
	use := "loaded"
	switch {
	case !p.Loaded && !p.Stored:
		return fmt.Sprintf("a uniform %s, at byte %d of binding %d", p.Type, p.Offset, p.Binding)
	case p.Loaded && p.Stored:
		use = "loaded and stored"
	case p.Stored:
		use = "stored"
	}
	return fmt.Sprintf("a %s that is %s, at binding %d", p.Type, use, p.Binding)
}

// markdownSigns matches what would style a text, or make a link, an image or HTML of it.
var markdownSigns = regexp.MustCompile("[\\\\`*_\\[\\]<>#|&~]")

func (q *query) markup(o *survey.Object, code string, paragraphs []string) *protocol.MarkupContent {
	prose := strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n")
	if !q.markdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.TrimSpace(code + "\n\n" + prose)}
	}
	fence, language := "```", "codex"
	for strings.Contains(code, fence) {
		fence += fence
	}
	if o.Kind == survey.Buffer {
		language = "toml"
	}
	text := fence + language + "\n" + code + "\n" + fence + "\n\n" + markdownSigns.ReplaceAllString(prose, `\$0`)
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.TrimSpace(text)}
}
