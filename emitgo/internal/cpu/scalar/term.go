package scalar

import "strings"

// A term is an expression. It is spelled last of all, when it is known which of its variables are worth declaring.
type term struct {
	shape    shape
	text     string // the whole of an atom, an operator, or a form with %s for its operands
	operands []term
	variable *variable
}

type shape uint8

const (
	isAtom shape = iota
	isVariable
	isPrefix
	isInfix
	isCall
)

func atom(text string) term { return term{text: text} }

func prefix(operator string, a term) term {
	return term{shape: isPrefix, text: operator, operands: []term{a}}
}

func infix(a term, operator string, b term) term {
	return term{shape: isInfix, text: operator, operands: []term{a, b}}
}

// call puts the operands in the place of %s, in a form such as f(g(%s)).
func call(form string, operands ...term) term {
	return term{shape: isCall, text: form, operands: operands}
}

// resolved returns the value of a variable that is folded into its reader, and otherwise t.
func (t term) resolved() term {
	if t.shape == isVariable && t.variable.folded {
		return t.variable.value
	}
	return t
}

// size counts the terms of t, with all that is folded into it.
func (t term) size() int {
	size := 1
	for _, operand := range t.resolved().operands {
		size += operand.size()
	}
	return size
}

func isComparison(operator string) bool {
	return operator == "==" || operator == "<" || operator == "<=" || operator == ">"
}

// spell writes t as gofmt would. That leaves the spaces out of arithmetic that lies at a depth above 1.
func (t term) spell(out *strings.Builder, depth int) {
	switch t = t.resolved(); t.shape {
	case isAtom:
		out.WriteString(t.text)
	case isVariable:
		out.WriteString(t.variable.name)
	case isPrefix:
		out.WriteString(t.text)
		t.operands[0].spellAfter(out, t.text, depth)
	case isInfix:
		if left := t.operands[0].resolved(); left.shape == isInfix && chains(left.text, t.text) {
			left.spell(out, depth)
		} else {
			left.spellAfter(out, "", depth+1)
		}
		if depth == 1 || isComparison(t.text) {
			out.WriteString(" " + t.text + " ")
		} else {
			out.WriteString(t.text)
		}
		t.operands[1].spellAfter(out, t.text, depth+1)
	case isCall:
		before, after, _ := strings.Cut(t.text, "%s")
		out.WriteString(before)
		for i, operand := range t.operands {
			if i > 0 {
				out.WriteString(", ")
			}
			operand.spell(out, depth+min(len(t.operands)-1, 1))
		}
		out.WriteString(after)
	}
}

// chains reports whether one operator may follow another with no brackets.
func chains(first, second string) bool {
	return (first == "+" || first == "-") && (second == "+" || second == "-")
}

// spellAfter writes the operand of an operator, in brackets unless it is plain without.
func (t term) spellAfter(out *strings.Builder, operator string, depth int) {
	t = t.resolved()
	if t.shape != isInfix && (operator != "-" || !strings.HasPrefix(t.text, "-")) {
		t.spell(out, depth)
		return
	}
	out.WriteByte('(')
	t.spell(out, max(depth-1, 1))
	out.WriteByte(')')
}
