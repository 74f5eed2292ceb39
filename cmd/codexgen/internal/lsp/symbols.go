package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"golang.org/x/text/unicode/norm"

	"github.com/codexgen/codexgen/internal/survey"
)

func (q *query) documentSymbols(params *protocol.DocumentSymbolParams) ([]protocol.DocumentSymbol, error) {
	file, err := q.surveyOf(params.TextDocument.URI)
	if file == nil {
		return nil, err
	}
	return q.outline(file.Root.Parts), nil
}

func (q *query) outline(objects []*survey.Object) (symbols []protocol.DocumentSymbol) {
	for _, o := range objects {
		symbol := protocol.DocumentSymbol{
			Name: o.Name, Kind: looks[o.Kind].symbol,
			Range: q.rangeOf(o.Extent), SelectionRange: q.rangeOf(o.Pos), Children: q.outline(o.Parts),
		}
		if o.Type != "" {
			symbol.Detail = &o.Type
		}
		if strings.TrimSpace(o.Name) != "" { // which the protocol forbids
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// maxSymbols is how many a search gives.
const maxSymbols = 1000

// workspaceSymbols finds the names that hold the letters asked for, in order and in either case.
func (q *query) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (symbols []protocol.SymbolInformation, _ error) {
	files, err := q.survey(q.everything()...)
	wanted := strings.ToLower(norm.NFC.String(params.Query))
	for _, file := range slices.DeleteFunc(files, func(f *survey.File) bool { return isBuiltin(f.Source) }) {
		for _, o := range slices.AppendSeq([]*survey.Object{file.Root}, file.Root.Within()) {
			if o.Name != "" && o.Kind != survey.Section && holdsInOrder(strings.ToLower(o.Name), wanted) && len(symbols) < maxSymbols {
				symbols = append(symbols, protocol.SymbolInformation{
					BaseSymbolInformation: protocol.BaseSymbolInformation{Name: o.Name, Kind: looks[o.Kind].symbol, ContainerName: &file.Root.Name},
					Location:              protocol.Location{URI: q.uriOf(file.Source.Path), Range: q.rangeOf(o.Pos)},
				})
			}
		}
	}
	return symbols, err
}

func holdsInOrder(name, letters string) bool {
	for _, letter := range letters {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return false
		}
	}
	return true
}
