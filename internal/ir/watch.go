package ir

import "github.com/codexgen/codexgen/internal/diag"

// A Watch shows the evaluator's caller something of the source that lowering would leave no trace
// of. Only a program lowered for that has any. Its expressions are literals, constants and variables.
type Watch struct {
	Kind WatchKind
	Pos  diag.Pos
	Form Form // what there is to see

	Def       string  // the definition that is entered
	Low, High int64   // the bounds
	Buffer    *Buffer // that is accessed
	Unit      Unit    // of the access
}

// A WatchKind is what a [Watch] stands for.
type WatchKind uint8

// The kinds of watch. The Form of the last two is one Integer.
const (
	WatchEnter   WatchKind = iota // a definition and its arguments, at a call and at each turn of a loop
	WatchStep                     // a let, or the test of a branch
	WatchResult                   // what a definition gives
	WatchBounds                   // a value that must be between Low and High
	WatchAddress                  // the offset in bytes of an access
)

// A Form is text with values in it: Text, then Scalar if that is not nil, then the Parts.
// In a Choice, Scalar is not spelt, but numbers the one part that is.
type Form struct {
	Text   string
	Scalar Expr
	Parts  []Form
	Choice bool
}
