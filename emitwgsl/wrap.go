package emitwgsl

import (
	"slices"
	"strings"
)

const (
	lineWidth = 100
	step      = "  " // of indentation

	// mostIndent is where the lines of a deep expression stop moving right.
	mostIndent = 36

	// leastBroken is the shortest text between brackets that is worth lines of its own.
	leastBroken = 16
)

// joints holds what a line may be broken after, from that which binds most loosely. Only these have a space on each side.
var joints = [][]string{{"||"}, {"&&"}, {"|", "^", "&"}, {"==", "!=", "<", "<=", ">", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/"}}

// wrap returns a line of code as lines that keep within lineWidth, as far as it has places to break. Each starts with indent.
// A line break means nothing in WGSL, so this needs to know only brackets, commas and operators.
// It leaves a comment alone, and text that has its own lines.
func wrap(indent, code string) []string {
	if fits(indent, code) || strings.Contains(code, "//") || strings.Contains(code, "\n") {
		return []string{indent + code}
	}
	for _, operators := range joints {
		if operands := cutAfter(code, operators); len(operands) > 1 {
			return fill(indent, operands)
		}
	}
	if head, list, tail, ok := cutBrackets(code); ok {
		return slices.Concat([]string{indent + head}, wrapList(deeper(indent), list, isCall(head)), []string{indent + tail})
	}
	if name, value, ok := strings.Cut(code, " = "); ok {
		return append([]string{indent + name + " ="}, wrap(deeper(deeper(indent)), value)...)
	}
	return []string{indent + code}
}

func fits(indent, code string) bool { return len(indent)+len(code) <= lineWidth }

func deeper(indent string) string {
	if len(indent) >= mostIndent {
		return indent
	}
	return indent + step
}

// fill puts as many operands on a line as fit. The later lines are indented twice, to tell them from a block.
func fill(indent string, operands []string) []string {
	lines := wrap(indent, operands[0])
	for _, operand := range operands[1:] {
		if last := &lines[len(lines)-1]; fits(*last+" ", operand) {
			*last += " " + operand
		} else {
			lines = append(lines, wrap(deeper(deeper(indent)), operand)...)
		}
	}
	return lines
}

// wrapList puts what stands between two brackets on one line, or else each of its items on its own.
func wrapList(indent, list string, ofCall bool) (lines []string) {
	if !ofCall {
		return wrap(indent, list)
	}
	if list += ","; fits(indent, list) {
		return []string{indent + list}
	}
	for _, item := range cut(list, func(before string) bool { return strings.HasSuffix(before, ",") }) {
		lines = append(lines, wrap(indent, item)...)
	}
	return lines
}

// cutAfter cuts code after each of the operators that no bracket holds.
func cutAfter(code string, operators []string) []string {
	return cut(code, func(before string) bool {
		return slices.Contains(operators, before[strings.LastIndexByte(before, ' ')+1:])
	})
}

// cut cuts code at each space that no bracket holds, if it follows a text that is wanted.
func cut(code string, wanted func(before string) bool) (pieces []string) {
	depth, start := 0, 0
	for i := range len(code) {
		if depth += nesting(code[i]); code[i] == ' ' && depth == 0 && wanted(code[:i]) {
			pieces, start = append(pieces, code[start:i]), i+1
		}
	}
	return append(pieces, code[start:])
}

// cutBrackets cuts code inside its longest pair of round brackets, if that is worth it.
func cutBrackets(code string) (head, list, tail string, ok bool) {
	depth, start := 0, 0
	for i := range len(code) {
		depth += nesting(code[i])
		switch {
		case code[i] == '(' && depth == 1:
			start = i + 1
		case code[i] == ')' && depth == 0 && i-start > len(list):
			head, list, tail = code[:start], code[start:i], code[i:]
		}
	}
	return head, list, tail, len(list) >= leastBroken
}

// nesting returns how c changes the depth of brackets.
func nesting(c byte) int {
	switch c {
	case '(', '[':
		return 1
	case ')', ']':
		return -1
	}
	return 0
}

// isCall reports whether the bracket that ends head holds a list, which may end in a comma. In naga an attribute's may not.
func isCall(head string) bool {
	return len(head) > 1 && head[0] != '@' && !strings.ContainsRune(" (-!~&", rune(head[len(head)-2]))
}
