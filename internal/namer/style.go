package namer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pascal spells name as an exported Go identifier with no underscore:
// orbit-step becomes OrbitStep. What cannot start with a capital gets an X.
func Pascal(name string) string {
	name = joinWords(name)
	if !startsWith(name, unicode.IsUpper) {
		return "X" + name
	}
	return name
}

// Camel spells name as an unexported Go identifier with no underscore:
// orbit-step becomes orbitStep. What cannot start with a small letter gets a v.
func Camel(name string) string {
	name = mapFirst(joinWords(name), unicode.ToLower)
	if !startsWith(name, unicode.IsLower) {
		return "v" + name
	}
	return name
}

func joinWords(name string) string {
	var joined strings.Builder
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		joined.WriteString(mapFirst(word, unicode.ToUpper))
	}
	return joined.String()
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func startsWith(s string, is func(rune) bool) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return is(first)
}

func mapFirst(s string, to func(rune) rune) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.Map(to, s[:size]) + s[size:]
}
