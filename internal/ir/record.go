package ir

import "github.com/codexgen/codexgen/internal/diag"

// A Record is the shape of a record, tuple or variant of the source, for given type arguments.
// Its scalars are those of its fields, in order.
type Record struct {
	Name    string
	Doc     string
	Pos     diag.Pos // the zero Pos if the source does not declare it
	Type    Type
	Fields  []Field
	Scalars int
	Tuple   bool
	Ctors   []Ctor // of a variant, whose first field is its tag
}

// A Field is a scalar or a record inside a [Record].
type Field struct {
	Name string
	Type Type
}

// A Ctor is one form of a variant. Fields[From:To] of the variant are its own, and the others are zero.
type Ctor struct {
	Name     string
	From, To int
}

// A Variant names the tags of a variant, in order. One that has no fields is only its tag, and has no [Record].
type Variant struct {
	Tags []*Const
}

const firstRecord = 1 << 8

// IsRecord reports whether t is the type of a [Record].
func (t Type) IsRecord() bool { return t >= firstRecord }

// Records holds the records of a chapter, in order of their types.
type Records []*Record

// Add gives r the next type.
func (all *Records) Add(r *Record) {
	r.Type, *all = Type(firstRecord+len(*all)), append(*all, r)
}

// Of returns the record of type t, or nil if t is a scalar's.
func (all Records) Of(t Type) *Record {
	if !t.IsRecord() {
		return nil
	}
	return all[t-firstRecord]
}

// Scalars returns how many scalars a value of type t has.
func (all Records) Scalars(t Type) int {
	if r := all.Of(t); r != nil {
		return r.Scalars
	}
	return 1
}

// A Whole is some scalars that are one record in the source.
type Whole struct {
	Name  string
	Type  Type
	Parts []Expr // literals, constants and variables

	// Apart says that only some of the parts vary between the threads of a workgroup. WGSL
	// would take all of a struct to vary, and refuse a barrier that one of the others steers.
	Apart bool
}

// A Naming is a place where the source names a record, or a scalar that it takes out of one.
type Naming struct {
	Whole
	Own     []*Var // the parts that a Let just before defines for it alone
	Written bool   // otherwise the name is made up, for a value that is read several times
	Block   *Block
	After   int // so many of its statements
}

// A List is some tables that are one list of records in the source.
type List struct {
	Name    string
	Elem    Type
	Columns []*Table // one for each scalar of an element
}

// OnlyRegrouped is the panic of what reads scalars, and meets a [Make] or a [Member].
const OnlyRegrouped = "only a regrouped chapter has records as values"

// A Make builds a record. Only a regrouped chapter has one.
type Make struct {
	Record *Record
	Args   []Expr // one for each field
	Ctor   *Ctor  // of a variant, if it is known
}

// A Member reads a field of a record. Only a regrouped chapter has one.
type Member struct {
	Of     Expr
	Record *Record
	Field  int
}

// ResultType implements [Expr].
func (m *Make) ResultType() Type { return m.Record.Type }

// ResultType implements [Expr].
func (m *Member) ResultType() Type { return m.Record.Fields[m.Field].Type }

func (*Make) node()   {}
func (*Member) node() {}

func (*Make) expr()   {}
func (*Member) expr() {}
