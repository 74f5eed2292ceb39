package syntax

import (
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/internal/survey"
)

// A codeLine is a line of a declaration, whether or not that can be read.
type codeLine struct {
	offset int
	opens  bool // it is the declaration's first
}

// noteCode keeps the line at offset for [File.Words].
func (r *reader) noteCode(offset int) {
	r.code = append(r.code, codeLine{offset, len(r.current.tokens) == 0 && r.current.fault == nil})
}

// Words returns all the words of the file, and again those of each declaration. It stops at no fault.
// What a name means is left Unknown.
func (f *File) Words() (all []*survey.Word, declarations [][]*survey.Word) {
	offset, code := 0, f.code
	for line := range strings.Lines(f.Source.Text) {
		if len(code) > 0 && code[0].offset == offset {
			if code[0].opens || declarations == nil {
				declarations = append(declarations, nil)
			}
			words, last := f.codeWords(strings.TrimRight(line, "\r\n"), offset), len(declarations)-1
			all, declarations[last], code = append(all, words...), append(declarations[last], words...), code[1:]
		} else {
			all = append(all, f.textWords(line, offset)...)
		}
		offset += len(line)
	}
	return all, declarations
}

func (f *File) codeWords(line string, offset int) (words []*survey.Word) {
	const blanks = " \t\r"
	for i := skip(line, 0, blanks); i < len(line); {
		kind, size := scanToken(line[i:])
		words = append(words, &survey.Word{Pos: f.Source.Span(offset+i, offset+i+size), Kind: wordKind(Token{Type: kind, Value: line[i : i+size]})})
		i = skip(line, i+size, blanks)
	}
	return words
}

func wordKind(t Token) survey.Kind {
	switch first := rune(t.Value[0]); {
	case t.Type == name || t.Type == capital:
		return survey.Unknown
	case t.Type != 0 && unicode.IsLetter(first):
		return survey.Keyword
	case t.Type == literal && (first == '"' || first == '\''):
		return survey.Text
	case t.Type == literal:
		return survey.Number
	case t.Type == operator:
		return survey.Operator
	}
	return survey.Punctuation
}

// textWords returns a line of prose as one word, and a header as two.
func (f *File) textWords(line string, offset int) (words []*survey.Word) {
	add := func(kind survey.Kind, text string) {
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			start := offset + strings.Index(text, trimmed)
			words = append(words, &survey.Word{Pos: f.Source.Span(start, start+len(trimmed)), Kind: kind})
		}
		offset += len(text)
	}
	for header, kind := range map[string]survey.Kind{"Chapter:": survey.Chapter, "Section:": survey.Section} {
		if title, ok := strings.CutPrefix(line, header); ok {
			add(survey.Keyword, header)
			add(kind, title)
			return words
		}
	}
	add(survey.Prose, line)
	return words
}
