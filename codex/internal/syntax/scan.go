package syntax

import (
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

// reserved gives the kind of each word and symbol that has a fixed meaning.
var reserved = func() map[string]lexer.TokenType {
	kinds := map[string]lexer.TokenType{}
	for kind, words := range map[lexer.TokenType]string{
		keyword: `let in if then else when is otherwise act end not between where record mutable unit
			effect class instance with with-timeout trying lazy revised linear punctual bounded cites
			quotes grounds trusting above claim proof qed induction forall exists`,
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

// misspelt holds what other languages write, and what Codex has for it.
var misspelt = map[string]string{
	"%":  "write int-rem a b for the remainder, or int-mod a b for one that is never negative",
	"!=": "write /=", "≠": "write /=", "≤": "write <=", "≥": "write >=", "→": "write ->", "←": "write <-",
	"&&": "write & or and", "||": "write | or or", "++": "write &", "!": "write not", "**": "write ^",
	"<<": "write bit-shl a n", ">>": "write bit-shr a n, or bit-shru a n to fill with zeros",
	"?": "write if … then … else …", ";": "put each statement on a line of its own",
	"–": "write a plain -", "−": "write a plain -", "×": "write *", "÷": "write /",
	":=": assignFix, "+=": assignFix, "-=": assignFix, "*=": assignFix,
	"//": commentFix, "/*": commentFix, "#": commentFix, "-- ": commentFix,
}

const (
	assignFix     = "a value never changes; name a new one with let … in or, inside act, with <-"
	commentFix    = "a comment is a line of its own that starts with exactly one space"
	longestSymbol = 3 // bytes
)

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
		if kind := reserved[text[:n]]; kind != 0 || misspelt[text[:n]] != "" {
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

func (f *File) badToken(t Token) *diag.Diagnostic {
	pos := f.At(t)
	switch first, _ := utf8.DecodeRuneInString(t.Value); {
	case misspelt[t.Value] == commentFix:
		return diag.Errorf(pos, "%s does not start a comment", strings.TrimSpace(t.Value)).Suggest(commentFix)
	case misspelt[t.Value] != "":
		return diag.Errorf(pos, "Codex has no %s operator", t.Value).Suggest("%s", misspelt[t.Value])
	case first == '\t':
		return diag.Errorf(pos, "a tab is not allowed, because columns have a meaning in Codex").Suggest("use spaces")
	case first == '"' || first == '\'':
		return diag.Errorf(pos, "this quotation mark is not closed on its line")
	case strings.HasPrefix(t.Value, "0x"):
		return diag.Errorf(pos, "%s is not a number", t.Value).Suggest("write #%s", t.Value[2:])
	case unicode.IsDigit(first):
		return diag.Errorf(pos, "%s is not a number", t.Value).Suggest("write the digits out: a number has no exponent or suffix")
	case first == utf8.RuneError:
		return diag.Errorf(pos, "this is not UTF-8 text").Suggest("save the file as UTF-8")
	case unicode.IsSpace(first):
		return diag.Errorf(pos, "%U looks like a space but is not one", first).Suggest("use a plain space")
	default:
		return diag.Errorf(pos, "the character %#U has no meaning in Codex", first)
	}
}
