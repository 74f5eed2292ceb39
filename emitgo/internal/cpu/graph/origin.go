package graph

import (
	"strconv"
	"unicode"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/namer"
)

// An Origin is one inlined copy of a piece of the source: a let, a parameter, a
// variable of a loop, or what is left of a definition's body.
//
// Generated code takes its names from origins, and no pass may decide anything
// by them. They are numbered before anything is optimised, so an edit that makes
// two equal expressions differ gives new names and changes no old one.
type Origin struct {
	Name       string // as the source has it
	Namesakes  int    // how many origins of the entry had that name before this one
	Pos        diag.Pos
	Definition string // the file that a profile charges its time to, as Chapter.definition
}

// Ident spells o as an identifier with no underscore: hit, hit2, hit3. Another origin may be spelled alike.
func (o *Origin) Ident() string {
	switch ident := Ident(o.Name); {
	case o.Namesakes == 0:
		return ident
	case unicode.IsDigit(rune(ident[len(ident)-1])):
		return ident + "n" + strconv.Itoa(o.Namesakes+1)
	default:
		return ident + strconv.Itoa(o.Namesakes+1)
	}
}

// maxIdent is how many letters of a name generated code keeps.
const maxIdent = 32

// Ident spells a name of the source as an identifier with no underscore.
func Ident(name string) string {
	letters := []rune(namer.Camel(name))
	return string(letters[:min(len(letters), maxIdent)])
}

// Parts numbers the things that share an identifier, so that each has a name of its own.
type Parts map[string]int

// Next returns ident_1, then ident_2, and so on.
func (p Parts) Next(ident string) string {
	p[ident]++
	return ident + "_" + strconv.Itoa(p[ident])
}

// Claim makes n the value that o names, if it has no name yet and was made since [Graph.Len] was since.
func (o *Origin) Claim(n *Node, since int) {
	if int(n.ID) >= since && !n.Named {
		n.Origin, n.Named = o, true
	}
}

// originOf returns the origin for a new node. One that a pass makes of its own
// accord, and not in the place of another, goes with the operand that changes most often.
func (g *Graph) originOf(n *Node) *Origin {
	if g.At != nil {
		return g.At
	}
	origin, deps := g.Root, Deps(0)
	for _, arg := range n.Args {
		if arg.Kind != Const && arg.Deps >= deps {
			origin, deps = arg.Origin, arg.Deps
		}
	}
	return origin
}
