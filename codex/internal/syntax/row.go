package syntax

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Most tokens are read by the productions below. Participle allocates for every alternative
// that it tries, so these pick theirs by the first token, and hand the other forms back to it.
// Let is here because it is so common: in the grammar, it costs a third more allocations in all.

// An Expr is a row of operands with operators between them, which the checker groups.
//
//	Expr = Operand (Operator Operand)*
type Expr struct {
	First *Operand
	Rest  []Step
}

// A Step is an operator and the operand on its right.
type Step struct {
	Operator *Token
	Operand  *Operand
}

// An Operand is an application, or something that reaches as far right as it can.
//
//	Operand = Atom+ | '-' Operand | 'not' Operand | Let | Form
type Operand struct {
	Span
	Atoms      []*Atom
	Minus, Not *Operand
	Let        *Let
	*Form
}

// An Atom is what can stand as an argument.
//
//	Atom = (Name | Literal | '(' Expr (',' Expr)* ')' | Negative Atom | Compound) ('.' Name)*
type Atom struct {
	Span
	Name, Literal bool
	Group         []*Expr
	Negative      *Atom
	*Compound
	Fields []Token
}

// A Let names values for its body.
//
//	Let = 'let' Binding ((',' | Break) Binding)* 'in' Expr
type Let struct {
	Bindings []Binding
	Body     *Expr
}

// A Binding is one equation of a Let.
//
//	Binding = Pattern '=' Expr
type Binding struct {
	Pattern *Pattern
	Value   *Expr
}

// What an operand or an atom embeds if it is of another kind.
var noForm, noCompound = &Form{}, &Compound{}

// Parse implements participle.Parseable. Where no expression starts it fails
// without having moved, which participle takes as leave to try something else.
func (e *Expr) Parse(in *lexer.PeekingLexer) error {
	c := cursor{PeekingLexer: in}
	*e = *c.expr()
	return c.err
}

// Parse implements participle.Parseable. A term is nearly always one name.
func (t *Term) Parse(in *lexer.PeekingLexer) error {
	c, start := cursor{PeekingLexer: in}, in.MakeCheckpoint()
	if first := c.Next(); first.Type == capital && (c.Peek().EOF() || c.at(",") || c.at("->")) {
		t.Span, t.Atoms = c.since(start.RawCursor()), []*TypeAtom{{Name: *first}}
		return nil
	}
	in.LoadCheckpoint(start)
	*t = Term(*delegate(&c, terms))
	return c.err
}

// A cursor reads tokens until the first that does not fit, and after that matches none.
type cursor struct {
	*lexer.PeekingLexer
	err error
}

func (c *cursor) at(text string) bool              { return c.err == nil && c.Peek().Value == text }
func (c *cursor) atKind(kind lexer.TokenType) bool { return c.err == nil && c.Peek().Type == kind }
func (c *cursor) since(start lexer.RawCursor) Span { return Span{c.Range(start, c.RawCursor())} }

func (c *cursor) atAtom() bool {
	return c.atKind(negative) || c.err == nil && !c.atKind(bound) && !c.at("_") && startsAtom(*c.Peek())
}

// take moves past the next token if it matched.
func (c *cursor) take(matched bool) bool {
	if matched {
		c.Next()
	}
	return matched
}

// need moves past the next token, which must have matched.
func (c *cursor) need(matched bool) *Token {
	t := c.Peek()
	if !c.take(matched) && c.err == nil {
		c.err = &participle.UnexpectedTokenError{Unexpected: *t}
	}
	return t
}

// delegate has participle read one production.
func delegate[T any](c *cursor, parser func() *participle.Parser[T]) (production *T) {
	if c.err == nil {
		production, c.err = parser().ParseFromLexer(c.PeekingLexer, participle.AllowTrailing(true))
		return production
	}
	return new(T)
}

func (c *cursor) expr() *Expr {
	e := &Expr{First: c.operand()}
	for c.atKind(operator) {
		e.Rest = append(e.Rest, Step{c.Next(), c.operand()})
	}
	return e
}

func (c *cursor) exprAfter(text string) *Expr {
	c.need(c.at(text))
	return c.expr()
}

func (c *cursor) operand() *Operand {
	o, start := &Operand{Form: noForm}, c.RawCursor()
	switch {
	case c.atAtom():
		for c.atAtom() {
			o.Atoms = append(o.Atoms, c.atom())
		}
	case c.take(c.at("-")):
		o.Minus = c.operand()
	case c.take(c.at("not")):
		o.Not = c.operand()
	case c.take(c.at("let")):
		o.Let = &Let{c.bindings(), c.exprAfter("in")}
	default:
		o.Form = delegate(c, forms)
	}
	o.Span = c.since(start)
	return o
}

func (c *cursor) bindings() []Binding {
	var bindings []Binding
	for len(bindings) == 0 || c.take(c.at(",") || c.atKind(lineBreak)) {
		bindings = append(bindings, Binding{c.pattern(), c.exprAfter("=")})
	}
	return bindings
}

func (c *cursor) pattern() *Pattern {
	if start := c.RawCursor(); c.take(c.atKind(name)) {
		return &Pattern{Span: c.since(start), Name: true}
	}
	return delegate(c, patterns)
}

func (c *cursor) atom() *Atom {
	a, start := &Atom{Compound: noCompound}, c.RawCursor()
	switch {
	case c.take(c.atKind(name)):
		a.Name = true
	case c.take(c.atKind(literal)):
		a.Literal = true
	case c.take(c.atKind(negative)):
		a.Negative = c.atom()
	case c.take(c.at("(")):
		for a.Group == nil || c.take(c.at(",")) {
			a.Group = append(a.Group, c.expr())
		}
		c.need(c.at(")"))
	default:
		a.Compound = delegate(c, compounds)
	}
	for c.take(c.at(".")) {
		a.Fields = append(a.Fields, *c.need(c.atKind(name)))
	}
	a.Span = c.since(start)
	return a
}
