package syntax

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestTheManualListsTheKeywords(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	_, list, _ := strings.Cut(string(manual), "cannot be names:")
	list, _, _ = strings.Cut(list, "##")
	var want []string
	for word := range reserved {
		if unicode.IsLetter(rune(word[0])) {
			want = append(want, word)
		}
	}
	if got := slices.Sorted(strings.FieldsSeq(list)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the manual lists %v, want %v", got, want)
	}
}
