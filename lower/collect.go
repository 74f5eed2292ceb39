package lower

import (
	"cmp"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// collect lists in c what its entries refer to, each thing after those it needs.
// Whatever else was lowered on the way, and then folded or dropped, is left behind.
func collect(c *ir.Chapter) {
	var reached, ordered ir.Reach
	for _, e := range c.Entries {
		reached.AddFunc(e.Func)
	}
	// Constants keep to the order of the source as far as they can, so a new use moves none.
	slices.SortStableFunc(reached.Consts, func(a, b *ir.Const) int { return cmp.Compare(a.Pos.Start, b.Pos.Start) })
	for _, k := range reached.Consts {
		ordered.AddConst(k)
	}
	c.Consts, c.Tables, c.Funcs = ordered.Consts, reached.Tables, reached.Funcs
}
