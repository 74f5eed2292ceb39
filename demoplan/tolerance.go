package demoplan

import (
	"math"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/plan"
)

// tolerance reads a buffer's tolerance, if it has one.
func (c *checker) tolerance(table *node) *plan.Tolerance {
	if !c.table(table, "a tolerance", "levels", "within", "outliers") {
		return nil
	}
	if table.get("within") == nil && !table.misspells("within") {
		c.need(table, "levels", "2 for each byte of a colour, or within = 2 for a number")
	}
	tolerance := &plan.Tolerance{
		Levels: int(c.integer(table.get("levels"), 0, math.MaxUint8)),
		Within: c.amount(table.get("within"), math.MaxUint32),
	}
	if outliers := table.get("outliers"); outliers != nil {
		tolerance.Outliers = new(c.amount(outliers, 1))
	}
	return tolerance
}

// amount returns a whole or decimal number from 0 to most, or else 0.
func (c *checker) amount(n *node, most int64) float64 {
	if n == nil || n.kind == unstable.Integer {
		return float64(c.integer(n, 0, most))
	}
	if !c.is(n, unstable.Float) {
		return 0
	}
	if x, err := strconv.ParseFloat(n.text, 64); err == nil && 0 <= x && x <= float64(most) {
		return x
	}
	c.faults.Errorf(n.pos, "%s must be from 0 to %d, not %s", n.key, most, n.text)
	return 0
}
