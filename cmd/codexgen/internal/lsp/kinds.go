package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/codexgen/codexgen/internal/survey"
)

// A look is what the protocol calls a kind of word in each of its lists. Zero leaves it out of one.
type look struct {
	token      protocol.SemanticTokenTypes
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
}

//exhaustive:enforce
var looks = map[survey.Kind]look{
	survey.Punctuation: {},
	survey.Unknown:     {},

	survey.Prose:    {token: protocol.SemanticTokenTypesComment},
	survey.Operator: {token: protocol.SemanticTokenTypesOperator},
	survey.Number:   {token: protocol.SemanticTokenTypesNumber},
	survey.Text:     {token: protocol.SemanticTokenTypesString},

	survey.Keyword:       {protocol.SemanticTokenTypesKeyword, 0, protocol.CompletionItemKindKeyword},
	survey.Section:       {protocol.SemanticTokenTypesNamespace, protocol.SymbolKindNamespace, 0},
	survey.Chapter:       {protocol.SemanticTokenTypesNamespace, protocol.SymbolKindModule, protocol.CompletionItemKindModule},
	survey.Function:      {protocol.SemanticTokenTypesFunction, protocol.SymbolKindFunction, protocol.CompletionItemKindFunction},
	survey.Constant:      {protocol.SemanticTokenTypesVariable, protocol.SymbolKindConstant, protocol.CompletionItemKindConstant},
	survey.Parameter:     {protocol.SemanticTokenTypesParameter, 0, protocol.CompletionItemKindVariable},
	survey.Local:         {protocol.SemanticTokenTypesVariable, 0, protocol.CompletionItemKindVariable},
	survey.Type:          {protocol.SemanticTokenTypesType, protocol.SymbolKindStruct, protocol.CompletionItemKindStruct},
	survey.TypeParameter: {protocol.SemanticTokenTypesTypeParameter, 0, protocol.CompletionItemKindTypeParameter},
	survey.Effect:        {protocol.SemanticTokenTypesInterface, 0, protocol.CompletionItemKindInterface},
	survey.Constructor:   {protocol.SemanticTokenTypesEnumMember, protocol.SymbolKindEnumMember, protocol.CompletionItemKindEnumMember},
	survey.Field:         {protocol.SemanticTokenTypesProperty, protocol.SymbolKindField, protocol.CompletionItemKindField},
	survey.Demo:          {"", protocol.SymbolKindObject, 0},
	survey.Buffer:        {"", protocol.SymbolKindArray, protocol.CompletionItemKindVariable},
}
