package syntax

import "github.com/alecthomas/participle/v2/lexer"

// The grammar needs one token of lookahead and never backtracks: what would take more has
// been settled by the layout pass. The rows of operands and atoms, and let, are in row.go.

// A Token is a word, a literal or a symbol.
type Token = lexer.Token

// A Span holds the tokens of the production that embeds it.
type Span struct{ Tokens []Token }

// A Word is one name in a row of them.
type Word struct {
	Token Token `parser:"@(Name | Capital)"`
}

// A Decl is what starts in column 3.
type Decl struct {
	Value  *Value    `parser:"  @@ | 'punctual' @@"`
	Cite   *Cite     `parser:"| 'cites' @@"`
	Effect *Effect   `parser:"| 'effect' @@"`
	Type   *TypeDecl `parser:"| @@"`

	Broken  []Token // the names in a declaration that has a syntax error
	Strays  []Stray
	Prose   string
	Section string
}

// A Cite names a chapter, and the names for which it has priority.
type Cite struct {
	Span
	Quire string   `parser:"@(Capital | Name) 'chapter'"`
	Title []string `parser:"@(Capital | Name) @(Capital | Name | Literal)*"`
	Names []Word   `parser:"('(' @@ (',' @@)* ')')?"`
}

// An Effect declares operations.
type Effect struct {
	Name Token    `parser:"@Capital 'where'"`
	Ops  []*Field `parser:"@@ (Break @@)*"`
}

// A Value is a signature, an equation, or both at once.
type Value struct {
	Name   Token   `parser:"@Name"`
	Type   *Type   `parser:"(':' @@)?"`
	Params []Param `parser:"('(' @@ ')')*"`
	Body   *Expr   `parser:"('=' @@)?"`
}

// A Param is a parameter of a definition or a lambda.
type Param struct {
	Name Token `parser:"@(Name | '_')"`
}

// A TypeDecl declares a record, a unit or a variant.
type TypeDecl struct {
	Name     Token    `parser:"('mutable' @Capital | @Capital)"`
	Params   []Word   `parser:"('(' @@ ')' | @@)* '='"`
	Record   bool     `parser:"( @('record' | 'mutable' 'record') '{'"`
	Fields   []*Field `parser:"  (@@ Break?)* '}'"`
	Family   *Token   `parser:"| 'unit' ( 'family' Break? @Capital"`
	Scales   []*Scale `parser:"           (Break @@)*"`
	Unit     *Term    `parser:"         | @@ )"`
	Ctors    []*Ctor  `parser:"| ('|' @@ | @@)+ )"`
	Deriving []Word   `parser:"(Break? 'deriving' @@ (',' @@)*)?"`
}

// A Field is a name with its type.
type Field struct {
	Name Token `parser:"@Name ':'"`
	Type *Type `parser:"@@"`
}

// A Scale is a constructor of a unit family.
type Scale struct {
	Name   Token `parser:"@Capital '='"`
	Factor Token `parser:"@Literal"`
}

// A Ctor is one form of a variant.
type Ctor struct {
	Name   Token   `parser:"@Capital"`
	Fields []*Type `parser:"('(' @@ ')')*"`
}

// A Type is one term, a tuple, or the type of a function.
type Type struct {
	Terms  []*Term `parser:"@@ (',' @@)*"`
	Result *Term   `parser:"('->' @@)?"`
}

// A Term is a type with its arguments or qualifiers, as in List Real and Real approximate.
type Term anyTerm

// An anyTerm has the grammar of a Term, and not its shortcut.
type anyTerm struct {
	Span
	Effects []Word      `parser:"('linear' | '[' (@@ ('.' (Capital | Name))? ','?)* ']')?"`
	Atoms   []*TypeAtom `parser:"@@ @@*"`
	Bounds  *Bounds     `parser:"('between' @@)?"`
}

// A TypeAtom is a name or a bracketed type.
type TypeAtom struct {
	Name  Token `parser:"  @Capital | @Name"`
	Inner *Type `parser:"| '(' @@ ')'"`
}

// Bounds are the range of an Integer, and what happens to a value outside it.
type Bounds struct {
	Low  Bound  `parser:"@@ 'and'"`
	High Bound  `parser:"@@"`
	Mode string `parser:"@('error' | 'clamping' | 'wrapping')?"`
}

// A Bound is one end of a range.
type Bound struct {
	Negative bool  `parser:"@'-'?"`
	Value    Token `parser:"@Literal"`
}

// A Form is an operand that reaches as far right as it can. So does a [Let].
type Form struct {
	If      *If     `parser:"  'if' @@"`
	When    *When   `parser:"| 'when' @@"`
	Lambda  *Lambda `parser:"| '\\\\' @@"`
	For     *For    `parser:"| 'for':Keyword @@"`
	Foreign *Token  `parser:"| @Foreign"`
}

// A Compound is an atom that is a block, a list, a constructor or a record.
type Compound struct {
	Act     []*Stmt `parser:"  'act' @@ (Break @@)* 'end'"`
	Elems   []*Expr `parser:"| '[' (@@ (',' @@)*)? ']'"`
	Capital bool    `parser:"| @Capital"`
	Record  bool    `parser:"  (@'{'"`
	Inits   []*Init `parser:"   (@@ (',' | Break)?)* '}')?"`
}

// An Init gives a field of a record its value.
type Init struct {
	Name  Token `parser:"@Name '='"`
	Value *Expr `parser:"@@"`
}

// A Stmt is a line of an act.
type Stmt struct {
	Name  *Token `parser:"(@Bound '<-')?"`
	Value *Expr  `parser:"@@"`
}

// An If chooses between two values.
type If struct {
	Cond *Expr `parser:"@@"`
	Then *Expr `parser:"'then' @@"`
	Else *Expr `parser:"'else' @@"`
}

// A When takes the first arm that matches its subject.
type When struct {
	Subject *Expr  `parser:"@@"`
	Arms    []*Arm `parser:"'is' @@ ('is' @@)* Outdent?"`
}

// An Arm is one case of a When.
type Arm struct {
	Patterns []*Pattern `parser:"@@ ('|' @@)*"`
	Guard    *Expr      `parser:"('when' @@)?"`
	Body     *Expr      `parser:"'->' @@"`
}

// A Pattern matches values. One with no field set matches all and binds nothing.
type Pattern struct {
	Span
	Name    bool       `parser:"  @Name | '_' | 'otherwise'"`
	Literal bool       `parser:"| @Literal"`
	Ctor    bool       `parser:"| @Capital"`
	Fields  []*Pattern `parser:"  ('(' @@ ')')*"`
	Group   []*Pattern `parser:"| '(' @@ (',' @@)* ')'"`
}

// A Lambda is a function without a name.
type Lambda struct {
	Params []Param `parser:"@@ @@*"`
	Body   *Expr   `parser:"'->' @@"`
}

// A For maps over a list.
type For struct {
	Param Param `parser:"@@"`
	List  *Expr `parser:"'in' @@"`
	Body  *Expr `parser:"'->' @@"`
}
