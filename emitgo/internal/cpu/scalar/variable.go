package scalar

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
)

// maxFolded is the size of the largest term that is folded into another.
const maxFolded = 12

// A variable holds a node. If that is arithmetic which the source does not name, and
// one statement beside it reads it, it is folded into that statement and never declared.
type variable struct {
	name     string
	typeName string
	value    term
	place    place
	reads    int
	foldable bool
	folded   bool
}

// A place is a block of the function, and the definition that some statements of it come from.
type place struct {
	block      int
	definition string
}

func (p *printer) place() place { return place{p.inBlock, p.origin.Definition} }

// ownNames are those that the printer spells itself, with the packages that a tile may import.
var ownNames = []string{"t", "at", "budget", tile.Plane, tile.Row, tile.Column, "atomic", "math"}

func isReserved(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains(ownNames, name) ||
		strings.HasPrefix(name, "turn") || strings.HasPrefix(name, "cx") && len(name) > 2 && token.IsExported(name[2:])
}

// name declares ident, which has no underscore. If that is taken, it gains a number.
func (p *printer) name(ident string) string {
	if p.taken[ident] || isReserved(ident) {
		return p.parts.Next(ident)
	}
	p.taken[ident] = true
	return ident
}

// nameOf declares a name for n: that of its origin if it is the value of that, and otherwise as one of its parts.
func (p *printer) nameOf(n *graph.Node) string {
	switch {
	case n.Named:
		return p.name(n.Origin.Ident())
	case n.Name != "":
		return p.name(n.Name)
	case n.Kind == graph.Counter: // Loops of one length share it.
		return p.name(p.origin.Ident() + "Turn")
	}
	return p.parts.Next(n.Origin.Ident())
}

// declare declares a variable for n, set to zero, and returns its name.
func (p *printer) declare(n *graph.Node) string {
	v := &variable{name: p.nameOf(n), typeName: p.typeName(n)}
	p.variables[n] = v
	p.add(line{text: "var " + v.name + " " + v.typeName, declares: v})
	return v.name
}

// define declares a variable for n, set to value, and returns its name.
func (p *printer) define(n *graph.Node, value term) string {
	v := &variable{name: p.nameOf(n), typeName: p.typeName(n), value: value, place: p.place()}
	p.variables[n] = v
	p.add(line{text: v.name + " := ", value: value, declares: v})
	return v.name
}

// derive is like define, for arithmetic that is not constant and gives the same wherever in its block it is done.
func (p *printer) derive(n *graph.Node, value term) {
	p.define(n, value)
	p.variables[n].foldable = !n.Named
}

// read returns n as an operand of the next line.
func (p *printer) read(n *graph.Node) term {
	if n.Kind == graph.Const {
		return atom(literal(n))
	}
	v := p.variables[n]
	v.reads++
	v.foldable = v.foldable && v.reads == 1 && v.place == p.place()
	return term{shape: isVariable, variable: v}
}

// operand returns n as a constant or the name of a variable.
func (p *printer) operand(n *graph.Node) string {
	if n.Kind == graph.Const {
		return literal(n)
	}
	v := p.read(n).variable
	v.foldable = false
	return v.name
}
