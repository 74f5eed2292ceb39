package emitgo

import (
	doc "go/doc/comment"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
)

// directive matches a line of a comment that some Go tool would act on.
var directive = regexp.MustCompile(`^(\+build|go:|lint:|nolint|Deprecated:|Code generated)|//go:`)

// comment spells paragraphs as the lines of a doc comment, leaving out empty
// ones. Whatever they hold stays inert text.
func comment(paragraphs ...string) *jen.Statement {
	var text strings.Builder
	for line := range strings.Lines(strings.Join(paragraphs, "\n\n")) {
		text.WriteString(inert(line) + "\n")
	}
	// Formatting passes over a comment as jennifer spaces it, so gofmt's layout is applied here.
	tidy := new(doc.Printer).Comment(new(doc.Parser).Parse(text.String()))
	lines := jen.Null()
	for line := range strings.Lines(string(tidy)) {
		lines.Comment("// " + strings.TrimSpace(line)).Line()
	}
	return lines
}

// inert returns a line without what Go source cannot hold, and without the
// indentation that gofmt takes for markup. A would-be directive is put in quotes.
func inert(line string) string {
	line = strings.TrimSpace(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, line))
	if directive.MatchString(line) {
		return strconv.Quote(line)
	}
	return line
}
