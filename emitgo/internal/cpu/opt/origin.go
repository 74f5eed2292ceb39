package opt

import (
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// maxSlight is the most operations of a definition that counts as part of its callers. A call counts as half of them.
const maxSlight = 12

// origins is what the inliner needs in order to say where each node comes from.
type origins struct {
	namesakes   map[string]int
	definitions map[*ir.Func]string // empty for one that counts as part of its callers
	hidden      bool                // one of those is being inlined
}

// definition returns the name that a profile knows f by. It has none if it is built in, or is
// a little arithmetic: inlined code has no call stack, and to blame a dot product would tell nothing.
func (in *inliner) definition(f *ir.Func) string {
	name, found := in.definitions[f]
	if !found {
		if f == in.Entry.Func || !f.Builtin && !isSlight(f) {
			name = namer.Pascal(in.Entry.Chapter.Name) + "." + strings.Map(inFileName, f.Name)
		}
		in.definitions[f] = name
	}
	return name
}

func inFileName(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return '-'
}

func isSlight(f *ir.Func) bool {
	operations := 0
	for n := range f.Body.Nodes() {
		if _, loops := n.(*ir.Loop); loops {
			return false
		}
		if _, applies := n.(*ir.Apply); applies {
			operations++
		} else if ir.Callee(n) != nil {
			operations += maxSlight / 2
		}
	}
	return operations <= maxSlight
}

func (in *inliner) newOrigin(name string, pos diag.Pos, definition string) *graph.Origin {
	in.namesakes[name]++
	return &graph.Origin{Name: name, Namesakes: in.namesakes[name] - 1, Pos: pos, Definition: definition}
}

// descend gives f the nodes that are made until ascend is called.
func (in *inliner) descend(f *ir.Func) (ascend func()) {
	at, hidden := in.At, in.hidden
	definition := in.definition(f)
	if in.hidden = definition == ""; !in.hidden && f != in.Entry.Func {
		in.At = in.newOrigin(f.Name, f.Pos, definition)
	}
	return func() { in.At, in.hidden = at, hidden }
}

// let defines v as what compute gives, and gives it the nodes that compute makes.
func (in *inliner) let(v *ir.Var, compute func() *graph.Node) {
	if in.hidden {
		in.define(v, compute())
		return
	}
	at, since := in.At, in.Len()
	in.At = in.newOrigin(v.Name, v.Pos, at.Definition)
	value, whole := compute(), *in.At
	whole.Definition = value.Origin.Definition // It may be a callee's last step.
	whole.Claim(value, since)
	in.At = at
	in.define(v, value)
}

// name calls each value after its variable, if it was made since [graph.Graph.Len] was since.
func (in *inliner) name(vars []*ir.Var, values []*graph.Node, since int) {
	if in.hidden {
		return
	}
	for i, v := range ir.Data(vars) {
		in.newOrigin(v.Name, v.Pos, values[i].Origin.Definition).Claim(values[i], since)
	}
}

// results defines some variables as what compute gives.
func (in *inliner) results(vars []*ir.Var, compute func() []*graph.Node) {
	since := in.Len()
	values := compute()
	in.name(vars, values, since)
	in.bind(vars, values)
}
