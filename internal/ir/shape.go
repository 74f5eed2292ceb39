package ir

import (
	"cmp"
	"path/filepath"

	"github.com/codexgen/codexgen/internal/diag"
)

// ComparePlaces orders declarations as the source has them: first the chapter's own, then
// cited ones by file, and last those that have no position.
func (c *Chapter) ComparePlaces(p, q diag.Pos) int {
	file := func(p diag.Pos) (rank int, name string) {
		switch p.File {
		case nil:
			return 2, ""
		case c.Pos.File:
			return 0, ""
		}
		return 1, filepath.Base(p.File.Path)
	}
	pRank, pName := file(p)
	qRank, qName := file(q)
	return cmp.Or(cmp.Compare(pRank, qRank), cmp.Compare(pName, qName), cmp.Compare(p.Start, q.Start))
}

// Opposite returns the comparison of integers that holds just when op does not.
// Reals have none, because of NaN.
func (op Op) Opposite() Op { return diag.Row(opposites, op) }

var opposites = map[Op]Op{Eq: Ne, Ne: Eq, Lt: Ge, Ge: Lt, Gt: Le, Le: Gt}

// Negation returns the opposite of a condition, as a person would write it.
func Negation(cond Expr) Expr {
	if a, ok := cond.(*Apply); ok && a.Op == Not {
		return a.Args[0]
	} else if ok && a.Op.IsComparison() && !a.Args[0].ResultType().IsReal() {
		return &Apply{Op: a.Op.Opposite(), Type: Bool, Args: a.Args, Pos: a.Pos}
	}
	return &Apply{Op: Not, Type: Bool, Args: []Expr{cond}}
}

// LeadingIf returns the if that b starts with, or nil if a statement comes first.
func (b *Block) LeadingIf() *If {
	if branch, ok := b.Exit.(*If); ok && len(b.Stmts) == 0 {
		return branch
	}
	return nil
}

// While splits a loop that starts with its test into that, a turn, and the block
// that follows the last turn. Any other loop is all turn, and the other two are nil.
//
// Breaks says that a yield is spelled as a break, which would run on into the block that follows.
func (l *Loop) While(breaks bool) (cond Expr, turn, after *Block) {
	if test := l.Body.LeadingIf(); test != nil {
		cond, turn, after = test.Cond, test.Then, test.Else
		if mayExitBy[*Again](after) {
			cond, turn, after = Negation(cond), after, turn
		}
		if !mayExitBy[*Again](after) && (!breaks || !mayExitBy[*Yield](turn)) {
			return cond, turn, after
		}
	}
	return nil, l.Body, nil
}

// mayExitBy reports whether some path through b ends in an E.
func mayExitBy[E Exit](b *Block) bool {
	if branch, ok := b.Exit.(*If); ok {
		return mayExitBy[E](branch.Then) || mayExitBy[E](branch.Else)
	}
	_, ok := b.Exit.(E)
	return ok
}
