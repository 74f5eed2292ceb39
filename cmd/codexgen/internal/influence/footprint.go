package influence

import (
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
)

// A footprint tells which words some code stores.
type footprint map[site]certainty

// A site is a word of a buffer. Its index is spelt out, or empty for any that has no spelling here.
type site struct {
	buffer *ir.Buffer
	index  string
}

// param returns which parameter of fn the index is, or -1.
func (s site) param(fn *ir.Func) int {
	return slices.IndexFunc(fn.Params, func(param *ir.Var) bool { return spell(param) == s.index })
}

// A certainty is how sure a store is to be made. Of two stores in a row, the larger counts.
type certainty uint8

const (
	sometimes certainty = iota + 1 // whatever the sources are
	wavering                       // as the sources decide
	always
)

// spell returns the same text for two expressions of a function only if they have the same value.
func spell(e ir.Expr) string {
	switch e := e.(type) {
	case ir.Literal:
		return fmt.Sprint(uint64(e.Value))
	case *ir.Apply:
		var args []string
		for _, arg := range e.Args {
			args = append(args, spell(arg))
		}
		return fmt.Sprint(e.Op, args)
	default:
		return fmt.Sprintf("%p", e)
	}
}

// add takes in the stores of code that runs as well.
func (f footprint) add(other footprint) {
	for at, c := range other {
		f[at] = max(f[at], c)
	}
}

// either returns the footprint of an if, which is decided if a source picks the arm.
func either(then, otherwise footprint, decided bool) footprint {
	both := footprint{}
	both.add(then)
	both.add(otherwise)
	for at := range both {
		switch a, b := then[at], otherwise[at]; {
		case a == always && b == always:
		case decided || a == wavering || b == wavering:
			both[at] = wavering
		default:
			both[at] = sometimes
		}
	}
	return both
}

// seenFrom returns a function's footprint in the terms of its caller.
func (f footprint) seenFrom(call *ir.Call) footprint {
	seen := footprint{}
	for at, c := range f {
		if i := at.param(call.Func); i >= 0 {
			at.index = spell(call.Args[i])
		} else if at.index = ""; c == always {
			c = sometimes
		}
		seen[at] = max(seen[at], c)
	}
	return seen
}

func (f footprint) wavers(b *ir.Buffer) bool {
	for at, c := range f {
		if at.buffer == b && c == wavering {
			return true
		}
	}
	return false
}
