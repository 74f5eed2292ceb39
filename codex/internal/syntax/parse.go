package syntax

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codexgen/codexgen/internal/diag"
)

// The productions at which participle is entered.
var (
	declarations = production[Decl]()
	terms        = production[anyTerm]()
	forms        = production[Form]()
	compounds    = production[Compound]()
	patterns     = production[Pattern]()
)

func production[T any]() func() *participle.Parser[T] {
	return sync.OnceValue(func() *participle.Parser[T] {
		return participle.MustBuild[T](participle.Lexer(&stream{}), participle.UseLookahead(0))
	})
}

// A stream hands participle the tokens of one declaration.
type stream struct{ tokens []Token }

func (s *stream) Symbols() map[string]lexer.TokenType        { return symbols }
func (s *stream) Lex(string, io.Reader) (lexer.Lexer, error) { return s, nil }

func (s *stream) Next() (Token, error) {
	if len(s.tokens) == 0 {
		return Token{Type: lexer.EOF}, nil
	}
	next := s.tokens[0]
	s.tokens = s.tokens[1:]
	return next, nil
}

func (r *reader) parseDecl(tokens []Token) (*Decl, *diag.Diagnostic) {
	tokens, fault := r.layout.layOut(tokens)
	if fault != nil {
		return nil, fault
	}
	in, _ := lexer.Upgrade(&stream{tokens}) // a stream cannot fail
	decl, err := declarations().ParseFromLexer(in)
	if err == nil {
		return decl, nil
	}
	reached := in.Cursor()
	if failure, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		if reached = slices.Index(tokens, failure.Unexpected); reached < 0 {
			reached = len(tokens)
		}
	}
	return nil, r.explain(tokens, reached)
}
