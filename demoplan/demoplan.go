// Package demoplan reads a plan and checks it against the entries of a program.
package demoplan

import (
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/sealed"
)

// A Plan is a list of demos whose passes fit the entries they name.
type Plan struct{ sealed.Box[*plan.Plan] }
