package syntax

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codexgen/codexgen/internal/diag"
)

// misspelt holds the symbols that other languages write, and what Codex has for them.
var misspelt = map[string]struct {
	fix  string
	ours string // takes the symbol's place, if that is all there is to do
}{
	"!=": {"write /=", "/="}, "≠": {"write /=", "/="}, "≤": {"write <=", "<="}, "≥": {"write >=", ">="},
	"→": {"write ->", "->"}, "←": {"write <-", "<-"},
	"&&": {"write & or and", "&"}, "||": {"write | or or", "|"}, "++": {fix: "write &"},
	"!": {"write not", "not "}, "**": {"write ^", "^"},
	"–": {"write a plain -", "-"}, "−": {"write a plain -", "-"}, "×": {"write *", "*"}, "÷": {"write /", "/"},
	"%":  {fix: "write int-rem a b for the remainder, or int-mod a b for one that is never negative"},
	"<<": {fix: "write bit-shl a n"}, ">>": {fix: "write bit-shr a n, or bit-shru a n to fill with zeros"},
	"?": {fix: "write if … then … else …"}, ";": {fix: "put each statement on a line of its own"},
	":=": {fix: assignFix}, "+=": {fix: assignFix}, "-=": {fix: assignFix}, "*=": {fix: assignFix},
	"//": {fix: commentFix}, "/*": {fix: commentFix}, "#": {fix: commentFix}, "-- ": {fix: commentFix},
}

const (
	assignFix  = "a value never changes; name a new one with let … in or, inside act, with <-"
	commentFix = "a comment is a line of its own that starts with exactly one space"
)

func (f *File) badToken(t Token) *diag.Diagnostic {
	pos, symbol := f.At(t), misspelt[t.Value]
	switch first, _ := utf8.DecodeRuneInString(t.Value); {
	case symbol.fix == commentFix:
		return diag.Errorf(pos, "%s does not start a comment", strings.TrimSpace(t.Value)).Suggest(commentFix)
	case symbol.fix != "":
		fault := diag.Errorf(pos, "Codex has no %s operator", t.Value).Suggest("%s", symbol.fix)
		if symbol.ours != "" {
			fault.Replace(pos, symbol.ours)
		}
		return fault
	case first == '\t':
		return diag.Errorf(pos, "a tab is not allowed, because columns have a meaning in Codex").Suggest("use spaces")
	case first == '"' || first == '\'':
		return diag.Errorf(pos, "this quotation mark is not closed on its line")
	case unicode.IsDigit(first):
		return f.badNumber(t)
	case first == utf8.RuneError:
		return diag.Errorf(pos, "this is not UTF-8 text").Suggest("save the file as UTF-8")
	case unicode.IsSpace(first):
		return diag.Errorf(pos, "%U looks like a space but is not one", first).Suggest("use a plain space").Replace(pos, " ")
	default:
		return diag.Errorf(pos, "the character %#U has no meaning in Codex", first)
	}
}

// Numbers as C and WGSL write them.
var (
	foreignHex     = regexp.MustCompile(`^0[xX]([\da-fA-F_]+)[uUlLi]*\b`)
	foreignInteger = regexp.MustCompile(`^([\d_]+)[uUlLi]+\b`)
	foreignReal    = regexp.MustCompile(`^([\d_]+(?:\.[\d_]*)?(?:[eE][-+]?\d+)?)[fF]?\b`)
)

// badNumber reports a number that has letters stuck to it.
func (f *File) badNumber(t Token) *diag.Diagnostic {
	rest := f.Source.Text[t.Pos.Offset:]
	written, ours, rule := "", "", "a number has no exponent or suffix"
	if m := foreignHex.FindStringSubmatch(rest); m != nil {
		written, ours, rule = m[0], "#"+m[1], "a hexadecimal number starts with #"
	} else if m := foreignInteger.FindStringSubmatch(rest); m != nil {
		written, ours = m[0], m[1]
	} else if m := foreignReal.FindStringSubmatch(rest); m != nil {
		written, ours = m[0], realDigits(m[1])
	}
	if ours == "" || len(written) < len(t.Value) {
		return diag.Errorf(f.At(t), "%s is not a number", t.Value).Suggest("write the digits out: %s", rule)
	}
	t.Value = written
	return diag.Errorf(f.At(t), "%s is not a number", written).Suggest("write %s: %s", ours, rule).Replace(f.At(t), ours)
}

// realDigits returns the literal for a Real that may have an exponent, or "" if it is too large for any.
func realDigits(text string) string {
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil {
		return ""
	}
	digits := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return digits
}
