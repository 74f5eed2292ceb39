package emitgo

import (
	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/ir"
)

// longText is about how many characters a list of values, or a run of terms, may have on one line.
const longText = 90

// bracketed spells a list, with an item to a line if the expressions that it is made from are long.
func (s *speller) bracketed(open, closing string, from []ir.Expr, items []jen.Code) jen.Code {
	return jen.Custom(jen.Options{Open: open, Close: closing, Separator: ",", Multi: len(items) > 1 && s.isLong(from)}, items...)
}

func (s *speller) isLong(exprs []ir.Expr) bool { return s.length(exprs...) > longText }

// lastLine returns the length of the last line of e, and whether its right operand starts that line.
// A long chain of sums, or of conditions, fills one line after another.
func (s *speller) lastLine(e ir.Expr) (length int, starts bool) {
	a, ok := e.(*ir.Apply)
	if !ok || a.Op != ir.Add && a.Op != ir.Sub && (a.Type != ir.Bool || a.Op != ir.And && a.Op != ir.Or) {
		return s.length(e), false
	}
	left, _ := s.lastLine(a.Args[0])
	right := s.length(a.Args[1])
	if left+right > longText && min(left, right) > longText/8 {
		return right, true
	}
	return left + right, false
}

// length estimates the text of exprs, until it is long. Every literal counts alike, so that a new value moves no line break.
func (s *speller) length(exprs ...ir.Expr) (total int) {
	const joint, literal, conversion = len(", "), len("0.25"), len("float32()")
	for _, e := range exprs {
		for n := range ir.Walk(e) {
			switch n := n.(type) {
			case *ir.Var:
				total += joint + len(n.Name)
			case *ir.Const:
				total += joint + len(s.chapter.consts[n])
			case *ir.Invoke:
				total += joint + len(receiver) + len(n.Func.Name)
			case *ir.Lookup:
				total += conversion + len(s.chapter.tables[n.Table])
			case *ir.Make:
				total += joint + len(s.chapter.goType(n.Record.Type))
			case *ir.Member:
				total += len(n.Record.Fields[n.Field].Name)
			case *ir.Apply:
				if isScaling(n.Op) && n.Type.IsReal() || n.Op == ir.Convert || n.Op == ir.Select {
					total += conversion
				}
			default:
				total += joint + literal
			}
			if total > longText {
				return total
			}
		}
	}
	return total
}

// cuts divides a long assignment of values to vars wherever no later value reads an earlier variable.
// It returns the end of each piece.
func (s *speller) cuts(vars []*ir.Var, values []ir.Expr) (ends []int) {
	if !s.isLong(values) {
		return []int{len(vars)}
	}
	lastReader := map[ir.Node]int{}
	for i, value := range values {
		for n := range ir.Walk(value) {
			lastReader[n] = i
		}
	}
	needed := 0
	for i, v := range vars {
		if needed = max(needed, lastReader[v]); needed <= i {
			ends = append(ends, i+1)
		}
	}
	return ends
}
