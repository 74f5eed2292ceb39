package typed

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
)

// Walk visits e and then, in order, all that is inside it.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	var parts []Expr
	switch e := e.(type) {
	case *IntLit, *RealLit, *BoolLit, *Var, *Ref, *Refused:
	case *ListLit:
		parts = e.Elems
	case *Call:
		parts = slices.Concat([]Expr{e.Fn}, e.Args)
	case *Op:
		parts = e.Args
	case *Make:
		parts = e.Args
	case *Lambda:
		parts = []Expr{e.Body}
	case *Let:
		parts = []Expr{e.Value, e.Body}
	case *If:
		parts = []Expr{e.Cond, e.Then, e.Else}
	case *Keep:
		parts = []Expr{e.Value}
	case *Is:
		parts = []Expr{e.Of}
	case *Field:
		parts = []Expr{e.Of}
	default:
		panic(diag.Unhandled(e))
	}
	for _, part := range parts {
		Walk(part, visit)
	}
}
