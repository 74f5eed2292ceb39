package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/codexgen/codexgen/internal/survey"
)

// The bits of a token's modifiers, in the order of the legend.
const (
	declares = 1 << iota
	constant
	builtIn
)

var legend = protocol.SemanticTokensLegend{TokenTypes: tokenTypes(), TokenModifiers: []string{"declaration", "readonly", "defaultLibrary"}}

func tokenTypes() (types []string) {
	for _, l := range looks {
		types = append(types, string(l.token))
	}
	slices.Sort(types)
	return slices.Compact(types)[1:] // without ""
}

// semanticTokens colours a chapter. An editor has its own colours for TOML.
func (q *query) semanticTokens(params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	tokens := &protocol.SemanticTokens{Data: []uint32{}}
	if !isChapter(params.TextDocument.URI.FsPath()) {
		return tokens, nil
	}
	file, err := q.surveyOf(params.TextDocument.URI)
	if file == nil {
		return tokens, err
	}
	var last protocol.Position
	for _, w := range file.Words {
		kind, r := slices.Index(legend.TokenTypes, string(looks[w.Kind].token)), q.rangeOf(w.Pos)
		if kind < 0 || r.Start.Line != r.End.Line {
			continue
		}
		if r.Start.Line != last.Line {
			last.Character = 0
		}
		tokens.Data = append(tokens.Data,
			r.Start.Line-last.Line, r.Start.Character-last.Character, r.End.Character-r.Start.Character, uint32(kind), modifiers(w))
		last = r.Start
	}
	return tokens, nil
}

func modifiers(w *survey.Word) (bits uint32) {
	if w.Declares {
		bits |= declares
	}
	if w.Kind == survey.Constant {
		bits |= constant
	}
	if w.Object != nil && w.Object.Builtin {
		bits |= builtIn
	}
	return bits
}
