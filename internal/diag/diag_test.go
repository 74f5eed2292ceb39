package diag

import (
	"slices"
	"testing"
)

func TestListPrintsInOrderAndOnce(t *testing.T) {
	file := &File{Path: "A.codex", Text: "one\r\né = two\r\n"}
	var list List
	list.Warnf(file.Span(0, 1), "odd")
	if err := list.Err(); err != nil {
		t.Fatalf("a warning alone gave %v", err)
	}
	list = append(List{Errorf(file.Span(10, 13), "bad").Suggest("mend it"), Errorf(file.Span(10, 13), "bad")}, list...)
	const want = "A.codex:1:1: warning: odd\n    one\n    ^\nA.codex:2:5: bad\n    é = two\n        ^~~\n    fix: mend it"
	if got := list.Err().Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"threads", "words", "wards", "x"}
	for name, want := range map[string]string{"thraeds": "threads", "Words": "words", "wurds": "wards", "y": "", "pixels": ""} {
		if got := Nearest(name, slices.Values(names)); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
