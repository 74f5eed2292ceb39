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
	stop := in.Cursor()
	if failure, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		if stop = slices.Index(tokens, failure.Unexpected); stop < 0 {
			stop = len(tokens)
		}
	}
	return nil, r.explain(tokens, stop)
}

// explain says why the grammar could go no further than tokens[stop], which may be their end.
func (f *File) explain(tokens []Token, stop int) *diag.Diagnostic {
	if stop == 0 {
		return diag.Errorf(f.At(tokens[0]), "a declaration cannot start with %s", tokens[0].Value).
			Suggest("indent a line that continues the one above by more than two spaces")
	}
	last := tokens[stop-1]
	if stop == len(tokens) {
		return diag.Errorf(f.At(last), "the declaration is unfinished after %s", last.Value).
			Suggest("a line that continues it must be indented by more than two spaces")
	}
	t, pos := tokens[stop], f.At(tokens[stop])
	inBody := slices.ContainsFunc(tokens[:stop], func(t Token) bool { return t.Value == "=" })
	switch {
	case t.Type == lineBreak || t.Type == outdent:
		return diag.Errorf(pos, "this line neither continues the one above nor starts a declaration").
			Suggest("put brackets around a call that spans lines; a declaration starts after two spaces, and prose after one")
	case t.Type == keyword && (last.Value == "let" || last.Value == "(" && !inBody):
		return f.keywordAsName(t)
	case !inBody:
		return f.explainHead(tokens[0], last, t)
	case startsOperand(t) && endsAtom(last):
		return diag.Errorf(pos, "%s cannot be an argument as it stands", t.Value).Suggest("put brackets around it")
	case t.Value == "=" && endsAtom(last):
		return diag.Errorf(pos, "= cannot stand here").Suggest("compare with ==, or name a value with let … in or, inside act, with <-")
	case t.Type == bound || t.Value == "<-":
		return diag.Errorf(pos, "<- binds a name only at the start of a line of an act").Suggest("to compare with a negative number, write a < -b")
	case t.Value == "else" && endsAtom(last):
		return diag.Errorf(pos, "this else comes before any then").Suggest("write if … then … else …")
	case t.Value == "." && !endsAtom(last):
		return diag.Errorf(pos, "a number cannot start with a dot").Suggest("write a 0 before it")
	case last.Value == "is" && t.Value == "-":
		return diag.Errorf(pos, "a pattern cannot be negative").Suggest("use a guard: is n when n == -1")
	case last.Type == operator || slices.Contains([]string{"=", "<-", "->", "if", "then", "else", "in", "act"}, last.Value):
		return diag.Errorf(pos, "a value is missing between %s and %s", last.Value, t.Value)
	}
	return diag.Errorf(pos, "%s cannot follow %s here", t.Value, last.Value)
}

// explainHead explains a stop at t in a cite, a signature or the left side of an equation.
func (f *File) explainHead(first, last, t Token) *diag.Diagnostic {
	fault := diag.Errorf(f.At(t), "%s cannot follow %s here", t.Value, last.Value)
	switch {
	case first.Value == "cites":
		return fault.Suggest("a cite reads: cites Gpu chapter DeviceMath")
	case t.Value == "->":
		return diag.Errorf(f.At(t), "a type has only one arrow").Suggest("separate the parameters with commas: A, B -> C")
	case first.Type == capital:
		return fault.Suggest("a capital starts the name of a type; prose starts after exactly one space")
	case t.Type == name || t.Value == ",":
		return fault.Suggest("each parameter has its own brackets: %s (a) (b) = …; prose starts after exactly one space", first.Value)
	case t.Value == "::":
		return fault.Suggest("a signature has one colon")
	}
	return fault
}

func (f *File) keywordAsName(t Token) *diag.Diagnostic {
	return diag.Errorf(f.At(t), "%s is a keyword, so it cannot be a name", t.Value).Suggest("choose another name")
}
