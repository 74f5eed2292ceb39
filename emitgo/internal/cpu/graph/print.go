package graph

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// Names spells nodes for people. It numbers them as it meets them, so that the text does not depend on IDs.
type Names map[*Node]string

// Of returns how n is referred to.
func (names Names) Of(n *Node) string {
	switch {
	case n.Kind == Const && n.Type == ir.F32:
		return strconv.FormatFloat(n.Value.Real(n.Type), 'g', -1, 32) + "f"
	case n.Kind == Const && n.Type == ir.F64:
		return strconv.FormatFloat(n.Value.Real(n.Type), 'g', -1, 64) + "d"
	case n.Kind == Const && n.Type == ir.Bool:
		return strconv.FormatBool(n.Value.Bool())
	case n.Kind == Const:
		return strconv.FormatInt(n.Value.Int(), 10)
	case n.Kind == Word:
		return fmt.Sprintf("%s[%d]", n.Name, n.Index)
	case n.Kind == Counter && n.Name != "":
		return n.Name
	case names[n] == "":
		prefix := "v"
		if n.Kind == Counter {
			prefix = "turn"
		} else if n.Type == ir.Device {
			prefix = "d"
		}
		names[n] = prefix + strconv.Itoa(len(names)+1)
	}
	return names[n]
}

// List spells nodes with spaces between them.
func (names Names) List(nodes []*Node) string {
	words := make([]string, len(nodes))
	for i, n := range nodes {
		words[i] = names.Of(n)
	}
	return strings.Join(words, " ")
}

// Conds spells conditions after a keyword, or nothing if there are none.
func (names Names) Conds(keyword string, conds []Cond) (text string) {
	for _, c := range conds {
		text += " " + keyword + " "
		if keyword = "and"; !c.Want {
			text += "not "
		}
		text += names.Of(c.Node)
	}
	return text
}

// Counted spells a loop's counter and its turns, or nothing if it is nil.
func (names Names) Counted(counter *Node) string {
	switch {
	case counter == nil:
		return ""
	case counter.Turns == nil:
		return " " + names.Of(counter)
	}
	return " " + names.Of(counter) + " of " + names.Of(counter.Turns)
}

// Operation spells what n computes, less its guard and the body of a loop.
func (names Names) Operation(n *Node) string {
	switch n.Kind {
	case Const, Word, Counter:
		return names.Of(n)
	case Resize:
		return fmt.Sprintf("%s.%s %s", n.Op, n.Type, names.Of(n.Args[0]))
	case Apply:
		if n.Op == ir.Convert && n.Type != resultType(n.Op, n.Args[0].Type) {
			return fmt.Sprintf("%s.%s %s", n.Op, n.Type, names.Of(n.Args[0]))
		}
		return n.Op.String() + " " + names.List(n.Args)
	case MulHigh, Log2, Reciprocal, FromHalf, ToHalf, Old, Wait, Sweep:
		return n.Kind.String() + " " + names.List(n.Args)
	case Var, Start:
		return n.Kind.String()
	case Run:
		return "run" + names.Counted(n.Loop.Counter)
	case Final:
		return "final " + names.Of(n.Args[0].Loop.Vars[n.Index]) + " of " + names.Of(n.Args[0])
	case Fetch:
		return fmt.Sprintf("fetch %s.%d", names.Of(n.Args[0]), n.Index)
	case Load, Store, Atomic:
		return names.Access(n, n.Args...)
	default:
		panic(diag.Unhandled(n.Kind))
	}
}

// Access spells a load, a store or an atomic, with some of its arguments.
func (names Names) Access(n *Node, args ...*Node) string {
	name := n.Kind.String()
	if n.Kind == Atomic {
		name += "." + n.Update.String()
	}
	if n.Half {
		name += ".half"
	} else if n.Element() == ir.I64 {
		name += "." + ir.I64.String()
	}
	return fmt.Sprintf("%s %s %s", name, n.Buffer, names.List(args))
}

func (b *Buffer) String() string {
	if b.Owner == Workgroup {
		return "shared"
	}
	return [...]string{Dispatch: "buffer", Private: "private"}[b.Owner] + strconv.Itoa(b.Index)
}

// Print lists what root needs, a node to a line, each set in by the depth at which it is computed.
func Print(root *Node) string {
	var out strings.Builder
	names, seen := Names{}, map[*Node]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n] || n.Kind == Const || n.Kind == Word || n.Kind == Counter || n.Kind == Var {
			return
		}
		seen[n] = true
		n.Operands(visit)
		indent, name := strings.Repeat("  ", n.Depth()), names.Of(n)
		fmt.Fprintf(&out, "%s%s = %s%s", indent, name, names.Operation(n), names.Conds("if", n.Guard))
		if l := n.Loop; n.Kind == Run {
			out.WriteString(names.Conds("if", l.Guard) + names.Conds("entered if", l.Entry) + names.Conds("while", l.While))
			for i, v := range l.Vars {
				fmt.Fprintf(&out, ", %s from %s to %s", names.Of(v), names.Of(l.Init[i]), names.Of(l.Next[i]))
			}
			if l.Records != nil {
				out.WriteString(" keeping " + names.List(l.Records))
			}
		}
		out.WriteByte('\n')
	}
	visit(root)
	return out.String()
}
