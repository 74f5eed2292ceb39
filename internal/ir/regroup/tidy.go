package regroup

import (
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// maxMovedHeight is how deep a value may be that takes the place of its variable.
// That keeps a long pipeline of calls readable, and within what shader compilers parse.
const maxMovedHeight = 8

// A role says why a copy may do without a variable.
type role uint8

const (
	added  role = iota + 1 // the original lacks it
	shared                 // the original has it since each scalar of a record reads it
)

// A tidier takes needless variables out of a copy, whose blocks it changes.
type tidier struct {
	roles map[*ir.Var]role
	reads map[*ir.Var]int
}

func tidy(body *ir.Block, roles map[*ir.Var]role) {
	t := &tidier{roles, map[*ir.Var]int{}}
	t.dropUnread(body)
	t.moveValues(body)
}

// dropUnread goes backwards through b, counting what is read, and drops the added variables that nothing reads.
func (t *tidier) dropUnread(b *ir.Block) {
	visit := func(n ir.Node) {
		for _, inner := range ir.Blocks(n) {
			t.dropUnread(inner)
		}
		for _, e := range ir.Operands(n) {
			for n := range ir.Walk(e) {
				if v, ok := n.(*ir.Var); ok {
					t.reads[v]++
				}
			}
		}
	}
	visit(b.Exit)
	var kept []ir.Stmt
	for _, s := range slices.Backward(b.Stmts) {
		if let, ok := s.(*ir.Let); !ok || t.roles[let.Var] != added || t.reads[let.Var] > 0 {
			visit(s)
			kept = append(kept, s)
		}
	}
	slices.Reverse(kept)
	b.Stmts = kept
}

// moveValues puts a value in the place of its variable, where that has no name in
// the source and is read just once, by its own block or by the first test of a nest in it.
func (t *tidier) moveValues(b *ir.Block) {
	movable, moved := map[*ir.Var]ir.Expr{}, map[*ir.Var]bool{}
	var substitute func(e ir.Expr) ir.Expr
	substitute = func(e ir.Expr) ir.Expr {
		if m, ok := e.(*ir.Member); ok { // Nobody builds a record to read one field.
			if v, ok := m.Of.(*ir.Var); ok && isMake(movable[v]) {
				return e
			}
		}
		if v, ok := e.(*ir.Var); ok && movable[v] != nil {
			moved[v] = true
			return movable[v]
		}
		return ir.MapOperands(e, substitute)
	}
	for i, s := range b.Stmts {
		b.Stmts[i] = ir.MapOperands(s, substitute)
		if let, ok := b.Stmts[i].(*ir.Let); ok && t.isMovable(let, b.Exit) {
			movable[let.Var] = let.Value
		}
		if nest, ok := s.(*ir.Nest); ok && nest.Body.LeadingIf() != nil {
			nest.Body.Exit = ir.MapOperands(nest.Body.Exit, substitute)
		}
		for _, inner := range ir.Blocks(s) {
			t.moveValues(inner)
		}
	}
	b.Exit = ir.MapOperands(b.Exit, substitute)
	b.Stmts = slices.DeleteFunc(b.Stmts, func(s ir.Stmt) bool {
		let, ok := s.(*ir.Let)
		return ok && moved[let.Var]
	})
	for _, inner := range ir.Blocks(b.Exit) {
		t.moveValues(inner)
	}
}

// isMovable reports whether let, in a block with this exit, can do without its variable.
func (t *tidier) isMovable(let *ir.Let, exit ir.Exit) bool {
	if t.roles[let.Var] == 0 || t.reads[let.Var] != 1 {
		return false
	}
	if !let.Var.Unnamed { // A pattern has to name a field, even to give just that.
		_, isMember := let.Value.(*ir.Member)
		yield, ok := exit.(*ir.Yield)
		return isMember && ok && slices.Equal(ir.Data(yield.Values), []ir.Expr{let.Var})
	}
	// A constant stays in its variable, or a target's compiler would fold what uses it.
	nodes := ir.Walk(let.Value)
	return ir.Height(let.Value) <= maxMovedHeight && (ir.Has[*ir.Var](nodes) || ir.Has[*ir.Invoke](nodes) || ir.Has[*ir.Lookup](nodes))
}

func isMake(e ir.Expr) bool {
	_, ok := e.(*ir.Make)
	return ok
}
