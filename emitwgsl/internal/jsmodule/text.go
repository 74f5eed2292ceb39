package jsmodule

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// quote spells a string literal.
func quote(text string) string {
	literal, _ := json.Marshal(text) // which takes any string
	return string(literal)
}

func quoteList(texts []string) string { return bracket(texts, quote) }

func bracket[T any](items []T, spell func(T) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}

// backquote spells a template literal, which keeps the lines of text as they are.
func backquote(text string) string {
	return "`" + strings.NewReplacer(`\`, `\\`, "`", "\\`", "${", `\${`).Replace(text) + "`"
}

// docComment spells paragraphs as a JSDoc comment whose later lines have an
// indent. Whatever they hold can neither end the comment nor be a tag.
func docComment(indent string, paragraphs ...string) string {
	text := strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, strings.TrimSpace(strings.Join(paragraphs, "\n\n")))
	lines := strings.Split(strings.NewReplacer("*/", `*\/`, "@", `\@`).Replace(text), "\n")
	if len(lines) == 1 {
		return "/** " + lines[0] + " */"
	}
	comment := []string{"/**"}
	for _, line := range lines {
		comment = append(comment, strings.TrimRight(" * "+strings.TrimSpace(line), " "))
	}
	return strings.Join(append(comment, " */"), "\n"+indent)
}

// A uniformType is the type of a uniform, as a chapter and as TypeScript spell it.
type uniformType struct{ Codex, TypeScript string }

func typeOf(t ir.Type) uniformType {
	//exhaustive:ignore WGSL has no other type.
	switch t {
	case ir.I32:
		return uniformType{"Integer", "number"}
	case ir.F32:
		return uniformType{"Real", "number"}
	case ir.Bool:
		return uniformType{"Boolean", "boolean"}
	default:
		panic(diag.Unhandled(t))
	}
}

func literal(t ir.Type, v ir.Value) string {
	//exhaustive:ignore WGSL has no other type.
	switch t {
	case ir.I32:
		return strconv.FormatInt(v.Int(), 10)
	case ir.F32:
		return realLiteral(v.Real(t))
	case ir.Bool:
		return strconv.FormatBool(v.Bool())
	default:
		panic(diag.Unhandled(t))
	}
}

// realLiteral spells a binary32 in few digits, provided that they survive being read as a binary64 first.
func realLiteral(x float64) string {
	short := strconv.FormatFloat(x, 'g', -1, 32)
	if read, _ := strconv.ParseFloat(short, 64); float64(float32(read)) == x {
		return short
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
