package emitwgsl

import (
	"strings"
	"testing"
)

func TestWrap(t *testing.T) {
	// A, B and C stand for names of 40 letters.
	long := strings.NewReplacer("A", strings.Repeat("a", 40), "B", strings.Repeat("b", 40), "C", strings.Repeat("c", 40))
	for code, want := range map[string]string{
		"return A + B;":                "return A + B;",
		"return A + B * 2 - C;":        "return A + B * 2 -\n    C;",
		"if A < 1 && B > 2 || C {":     "if A < 1 && B > 2 ||\n    C {",
		"let A = f(B, C);":             "let A = f(\n  B, C,\n);",
		"x = f(A, g(B, 1), C).y;":      "x = f(\n  A,\n  g(B, 1),\n  C,\n).y;",
		"x = -(A + B + C);":            "x = -(\n  A + B +\n      C\n);",
		"x = bitcast<f32>(A | B | C);": "x = bitcast<f32>(\n  A | B |\n      C,\n);",
		"fn f(A: i32, B: i32) -> C {":  "fn f(\n  A: i32, B: i32,\n) -> C {",
		"let A = B.C;":                 "let A =\n    B.C;",
		"@workgroup_size(A, B, C)":     "@workgroup_size(\n  A, B, C\n)",
		"// A + f(B, C)":               "// A + f(B, C)",
		"@binding(1) var AB: C;":       "@binding(1) var AB: C;",
	} {
		if got := strings.Join(wrap("", long.Replace(code)), "\n"); got != long.Replace(want) {
			t.Errorf("%s became\n%s", code, got)
		}
	}
}
