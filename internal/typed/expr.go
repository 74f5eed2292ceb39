package typed

import "github.com/codexgen/codexgen/internal/diag"

// An Expr is a pointer to one of the structs of this file that embed a Node.
//
//sumtype:decl
type Expr interface {
	Info() *Node
	expr()
}

// A Node is what every expression has.
type Node struct {
	Pos  diag.Pos
	Type Type

	// Bounds are those that the value is declared to be within, and that nothing enforces.
	// Each has the form of a [Keep]'s As.
	Bounds []Type
}

// Info returns the position and the type of the expression.
func (n *Node) Info() *Node { return n }

type (
	// An IntLit is an Integer literal. A minus sign written before it is part of Value.
	IntLit struct {
		Node
		Value int64
		Hex   bool // it is written as a bit pattern
	}

	// A RealLit is a Real literal, rounded once to each format. One too large is infinite.
	RealLit struct {
		Node
		Single float32
		Double float64
	}

	// A BoolLit is True or False.
	BoolLit struct {
		Node
		Value bool
	}

	// A ListLit is a list written out.
	ListLit struct {
		Node
		Elems []Expr
	}

	// A Var reads a Local.
	Var struct {
		Node
		Local *Local
	}

	// A Ref names a function, or evaluates a constant, effects included.
	// TypeArgs match Def.TypeParams. Inside Def itself they may be empty, meaning unchanged.
	Ref struct {
		Node
		Def      *Def
		TypeArgs []Type
	}

	// A Call applies Fn to exactly as many arguments as its type has parameters.
	Call struct {
		Node
		Fn   Expr
		Args []Expr
	}

	// An Op applies a primitive to all its arguments.
	Op struct {
		Node
		Prim Prim
		Args []Expr
	}

	// A Lambda is a function without a name. Its body may use the Locals around it.
	Lambda struct {
		Node
		Params []*Local
		Body   Expr
	}

	// A Let evaluates Value, then Body. Local is nil if the value is dropped.
	Let struct {
		Node
		Local       *Local
		Value, Body Expr
	}

	// An If evaluates one of its arms.
	If struct {
		Node
		Cond, Then, Else Expr
	}

	// A Make builds a Data from its fields, in their declared order.
	Make struct {
		Node
		Ctor *Ctor
		Args []Expr
	}

	// An Is tells whether a variant was made by Ctor.
	Is struct {
		Node
		Of   Expr
		Ctor *Ctor
	}

	// A Field reads Ctor.Fields[Index] of a Data that is known to have been made by Ctor.
	Field struct {
		Node
		Of    Expr
		Ctor  *Ctor
		Index int
	}

	// A Keep gives Value with its Integers clamped or wrapped, also those that a function in it takes and gives.
	// As is the type of Value with a Range at each such place, and Nothing for each part that has none.
	Keep struct {
		Node
		Value Expr
		As    Type
	}

	// A Refused is valid Codex that has no translation: a fault if an entry reaches it.
	Refused struct {
		Node
		Message string // names the form or the operation, and gives the reason
		Fix     string // may be empty
	}
)

func (*IntLit) expr()  {}
func (*RealLit) expr() {}
func (*BoolLit) expr() {}
func (*ListLit) expr() {}
func (*Var) expr()     {}
func (*Ref) expr()     {}
func (*Call) expr()    {}
func (*Op) expr()      {}
func (*Lambda) expr()  {}
func (*Let) expr()     {}
func (*If) expr()      {}
func (*Make) expr()    {}
func (*Is) expr()      {}
func (*Field) expr()   {}
func (*Keep) expr()    {}
func (*Refused) expr() {}
