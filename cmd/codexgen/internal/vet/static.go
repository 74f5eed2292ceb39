package vet

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// Inspect checks the text of entries for what lowering leaves no trace of.
func (c *Checker) Inspect(entries ...*ir.Entry) {
	for _, chapter := range c.source.Chapters {
		for _, def := range chapter.Defs {
			if slices.ContainsFunc(entries, func(e *ir.Entry) bool { return e.Pos == def.Pos }) {
				c.checkArms(def.Body, false)
				walkReached(def.Body, c.checkDivisor)
			}
		}
	}
}

// checkArms looks for a value that is returned instead of stored. The expression gives the
// entry's result, and nothing has been stored before it. Rival says whether another arm stores.
func (c *Checker) checkArms(e typed.Expr, rival bool) {
	switch e := e.(type) {
	case *typed.Let:
		if !stores(e.Value) {
			c.checkArms(e.Body, rival)
		}
	case *typed.If:
		if !stores(e.Cond) {
			c.checkArms(e.Then, rival || stores(e.Else))
			c.checkArms(e.Else, rival || stores(e.Then))
		}
	default:
		if rival && !isLiteral(e) && !stores(e) {
			c.findings.add(lostValue, noThread, diag.Errorf(e.Info().Pos, "lost value: another arm stores, but this one only returns a value, which is discarded").
				Suggest("store the value, or return a literal such as 0 if there is nothing to do"))
		}
	}
}

// isLiteral reports whether e is a value written out. Codex writes a negative one as 0 - 1.
func isLiteral(e typed.Expr) bool {
	switch e := e.(type) {
	case *typed.IntLit, *typed.RealLit, *typed.BoolLit:
		return true
	case *typed.Make:
		return len(e.Args) == 0
	case *typed.Op:
		return e.Prim == typed.Sub && isZero(e.Args[0]) && isLiteral(e.Args[1])
	default:
		return false
	}
}

func isZero(e typed.Expr) bool {
	n, ok := e.(*typed.IntLit)
	return ok && n.Value == 0
}

// checkDivisor finds an Integer divided by a literal zero.
func (c *Checker) checkDivisor(e typed.Expr) {
	if op, ok := e.(*typed.Op); ok && (op.Prim == typed.Div || op.Prim == typed.Rem) && isZero(op.Args[1]) {
		c.findings.add(zeroDivisor, noThread, diag.Errorf(op.Pos, "zero divisor: this divides by 0 in every thread that reaches it").
			Suggest("divide by something else"))
	}
}

// stores reports whether e holds or reaches a store.
func stores(e typed.Expr) (found bool) {
	walkReached(e, func(e typed.Expr) {
		if op, ok := e.(*typed.Op); ok && op.Prim.Stores() {
			found = true
		}
	})
	return found
}

// walkReached visits all that is in e, and in the definitions that it names, however indirectly.
func walkReached(e typed.Expr, visit func(typed.Expr)) {
	seen := map[*typed.Def]bool{}
	for queue := []typed.Expr{e}; len(queue) > 0; queue = queue[1:] {
		typed.Walk(queue[0], func(e typed.Expr) {
			visit(e)
			if ref, ok := e.(*typed.Ref); ok && !seen[ref.Def] {
				seen[ref.Def] = true
				queue = append(queue, ref.Def.Body)
			}
		})
	}
}
