package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codexgen/codexgen/internal/diag"
)

// The kinds of token. The last five come from the layout pass.
const (
	name    lexer.TokenType = iota + 1
	capital                 // the name of a type or a constructor
	literal
	keyword
	operator // binary, or a prefix minus
	punctuation
	bound     // a name before <-
	negative  // a minus that makes an argument
	lineBreak // the end of a statement, a binding or a field
	outdent   // the end of a when inside an arm of another
	foreign   // stands for a whole body, and names the form in it that is not read
)

var symbols = map[string]lexer.TokenType{
	"EOF": lexer.EOF, "Name": name, "Capital": capital, "Literal": literal, "Keyword": keyword,
	"Operator": operator, "Bound": bound, "Negative": negative, "Break": lineBreak,
	"Outdent": outdent, "Foreign": foreign,
}

// seldomKeywords are those that no expression of a kernel has, so that one there is likely meant as a name.
const seldomKeywords = `between where record mutable unit effect class instance with with-timeout trying lazy revised
	linear punctual bounded cites quotes grounds trusting above claim proof qed induction forall exists`

func isSeldomKeyword(t Token) bool {
	return t.Type == keyword && slices.Contains(strings.Fields(seldomKeywords), t.Value)
}

// reserved gives the kind of each word and symbol that has a fixed meaning.
var reserved = func() map[string]lexer.TokenType {
	kinds := map[string]lexer.TokenType{}
	for kind, words := range map[lexer.TokenType]string{
		keyword:     `let in if then else when is otherwise act end not ` + seldomKeywords,
		literal:     `True False`,
		operator:    `and or xor :: == === /= < <= > >= + - * / ^ & | |> ~ ~0`,
		punctuation: `( ) [ ] { } , . : = => <- -> \ _`,
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
}()

const longestSymbol = 3 // bytes

// scanLine appends the tokens of one line, which starts at the given offset of the file.
func (f *File) scanLine(tokens []Token, line string, offset, number int) ([]Token, *diag.Diagnostic) {
	for i, column := 0, 1; i < len(line); {
		if line[i] == ' ' || line[i] == '\r' {
			i, column = i+1, column+1
			continue
		}
		kind, size := scanToken(line[i:])
		token := Token{Type: kind, Value: line[i : i+size], Pos: lexer.Position{Offset: offset + i, Line: number, Column: column}}
		if kind == 0 {
			return tokens, f.badToken(token)
		}
		tokens = append(tokens, token)
		i, column = i+size, column+utf8.RuneCountInString(token.Value)
	}
	return tokens, nil
}

// scanToken returns the kind and the size of the token that starts text. Kind 0 is a fault.
func scanToken(text string) (lexer.TokenType, int) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case unicode.IsLetter(first) || first == '_':
		return scanWord(text)
	case '0' <= first && first <= '9':
		return scanNumber(text)
	case first == '#':
		if size = skip(text, 1, "0123456789abcdefABCDEF_"); size > 1 {
			return literal, size
		}
	case first == '"' || first == '\'':
		return scanQuoted(text)
	}
	for n := min(longestSymbol, len(text)); n > 0; n-- {
		if kind := reserved[text[:n]]; kind != 0 || misspelt[text[:n]].fix != "" {
			return kind, n
		}
	}
	return 0, size
}

func scanWord(text string) (lexer.TokenType, int) {
	size := len(text)
	for i, r := range text {
		inName := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || unicode.IsMark(r)
		if !inName || strings.HasPrefix(text[i:], "->") {
			size = i
			break
		}
	}
	if kind := reserved[text[:size]]; kind != 0 {
		return kind, size
	}
	if 'A' <= text[0] && text[0] <= 'Z' {
		return capital, size
	}
	return name, size
}

// scanNumber takes a number with a letter stuck to it, such as 0xff or 1e6, for a fault.
func scanNumber(text string) (lexer.TokenType, int) {
	size := skip(text, 0, "0123456789_")
	if strings.HasPrefix(text[size:], ".") {
		size = skip(text, size+1, "0123456789_")
	}
	if next, _ := utf8.DecodeRuneInString(text[size:]); unicode.IsLetter(next) {
		if kind, rest := scanWord(text[size:]); kind == name || kind == capital {
			return 0, size + rest
		}
	}
	return literal, size
}

func scanQuoted(text string) (lexer.TokenType, int) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return literal, i + 1
		}
	}
	return 0, 1
}

// skip returns the first index from start on whose character is not in set.
func skip(text string, start int, set string) int {
	return len(text) - len(strings.TrimLeft(text[start:], set))
}
