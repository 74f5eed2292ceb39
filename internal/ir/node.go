package ir

import "github.com/codexgen/codexgen/internal/diag"

// A Node is an [Expr], a [Stmt] or an [Exit].
//
//sumtype:decl
type Node interface{ node() }

// An Expr computes one value and has no effect.
//
//sumtype:decl
type Expr interface {
	Node
	expr()

	// ResultType returns the type of the value.
	ResultType() Type
}

// A Literal is a value written out. A real one may be infinite or NaN.
type Literal struct {
	Type  Type
	Value Value
	Hex   bool // the source wrote it as a bit pattern

	Variant *Variant // that it is a tag of, if any
}

// A Var is defined once, as a parameter or by a statement or loop. It is known
// by its address: a name may repeat, and the emitters settle the spelling.
type Var struct {
	Name string
	Type Type
	Pos  diag.Pos

	Unnamed bool   // the source has no name for it
	Whole   *Whole // the record that it is defined as a part of, if any
}

// A Const is a named constant. Its expression holds only literals, other
// constants and the four operations of arithmetic, and its value is finite.
type Const struct {
	Name  string
	Doc   string
	Pos   diag.Pos
	Expr  Expr
	Value Value
	Whole *Whole // the record that it is a part of, if any
}

// An Apply is a primitive operation.
type Apply struct {
	Op   Op
	Type Type
	Args []Expr
	Pos  diag.Pos
}

// An Invoke calls a function that has one result and no effect.
type Invoke struct {
	Func *Func
	Args []Expr
	Pos  diag.Pos
}

// A Lookup reads a table. Outside the table it gives zero.
type Lookup struct {
	Table *Table
	Index Expr
	Pos   diag.Pos
	List  *List // that the table is a column of, if any
}

// ResultType implements [Expr].
func (l Literal) ResultType() Type { return l.Type }

// ResultType implements [Expr].
func (v *Var) ResultType() Type { return v.Type }

// ResultType implements [Expr].
func (c *Const) ResultType() Type { return c.Expr.ResultType() }

// ResultType implements [Expr].
func (a *Apply) ResultType() Type { return a.Type }

// ResultType implements [Expr].
func (i *Invoke) ResultType() Type { return i.Func.Results[0].Type }

// ResultType implements [Expr].
func (l *Lookup) ResultType() Type { return l.Table.Elem }

// A Block runs its statements in order and leaves by its exit. What it defines
// is visible to its later statements and to the blocks of its exit.
type Block struct {
	Stmts []Stmt
	Exit  Exit
}

// A Stmt defines variables.
//
//sumtype:decl
type Stmt interface {
	Node
	stmt()
}

// A Let names a value.
type Let struct {
	Var   *Var
	Value Expr
	Watch *Watch // if not nil, the Let is there only to carry it
}

// A Call calls a function that has effects or several results.
type Call struct {
	Results []*Var
	Func    *Func
	Args    []Expr
	Pos     diag.Pos
}

// A Nest runs a region and names what it yields. It is how an if or a loop
// gives values to the statements after it.
type Nest struct {
	Results []*Var
	Body    *Block
}

// A Load reads a unit as an integer. Outside the buffer it gives zero.
type Load struct {
	Next, Result *Var
	Device       *Var
	Buffer       *Buffer
	Unit         Unit
	Index        Expr
	Pos          diag.Pos
}

// A Store writes the low bits of an integer to a unit. It leaves the rest of a word alone, even while another thread
// stores that. Outside the buffer it does nothing, but outside shared memory it fails the dispatch, on each back end that can.
type Store struct {
	Next         *Var
	Device       *Var
	Buffer       *Buffer
	Unit         Unit
	Index, Value Expr
	Pos          diag.Pos
}

// An Atomic changes a word or a [Double] of a buffer in one step for all the threads of the dispatch, and gives
// what it held. It orders no other access. Outside the buffer it gives zero, and does nothing.
type Atomic struct {
	Next, Result *Var
	Device       *Var
	Buffer       *Buffer
	Op           AtomicOp
	Unit         Unit
	Index        Expr
	Expected     Expr // nil but for an [AtomicSwap]
	Value        Expr
	Pos          diag.Pos
}

// A Barrier waits for the whole workgroup. Every thread of a workgroup reaches
// the same barriers in the same order.
type Barrier struct {
	Next   *Var
	Device *Var
	Pos    diag.Pos
}

// An Exit ends a block.
//
//sumtype:decl
type Exit interface {
	Node
	exit()
}

// A Yield leaves the region with its results.
type Yield struct {
	Values []Expr
	Pos    diag.Pos
}

// An If goes on in one of two blocks.
type If struct {
	Cond       Expr
	Then, Else *Block
	Pos        diag.Pos
}

// A Loop runs its body until that yields. It may only be the exit of a region's
// first block, so a region has at most one, and Vars are what changes from turn
// to turn.
type Loop struct {
	Vars []*Var
	Init []Expr
	Body *Block
	Pos  diag.Pos
}

// An Again starts the next turn of the region's loop, setting all its variables at once.
type Again struct {
	Values []Expr
	Pos    diag.Pos
}

func (Literal) node()  {}
func (*Var) node()     {}
func (*Const) node()   {}
func (*Apply) node()   {}
func (*Invoke) node()  {}
func (*Lookup) node()  {}
func (*Let) node()     {}
func (*Call) node()    {}
func (*Nest) node()    {}
func (*Load) node()    {}
func (*Store) node()   {}
func (*Atomic) node()  {}
func (*Barrier) node() {}
func (*Yield) node()   {}
func (*If) node()      {}
func (*Loop) node()    {}
func (*Again) node()   {}

func (Literal) expr() {}
func (*Var) expr()    {}
func (*Const) expr()  {}
func (*Apply) expr()  {}
func (*Invoke) expr() {}
func (*Lookup) expr() {}

func (*Let) stmt()     {}
func (*Call) stmt()    {}
func (*Nest) stmt()    {}
func (*Load) stmt()    {}
func (*Store) stmt()   {}
func (*Atomic) stmt()  {}
func (*Barrier) stmt() {}

func (*Yield) exit() {}
func (*If) exit()    {}
func (*Loop) exit()  {}
func (*Again) exit() {}

// Data returns values without the device, which is always the first if it is there.
func Data[E Expr](values []E) []E {
	if len(values) > 0 && values[0].ResultType() == Device {
		return values[1:]
	}
	return values
}
