package lower_test

import (
	"strings"
	"testing"
)

func TestBoundsHoldWhereverTheyStand(t *testing.T) {
	const types = "  Box (a) = record { inside : a }\n  Maybe (a) = | None | Some (a)\n  same (n) = n + 0\n  table = [-3, 1, 5, 9]\n"
	// Each expression gives x, which is -3, 1, 5 and 9, once it has been through the bounds B.
	for name, test := range map[string]struct{ declarations, expr string }{
		"tuple parameter":        {"f : (B, Integer) -> Integer\nf (p) = let (a, b) = p in a + b - 100", "f (x, 100)"},
		"tuple result":           {"f : Integer -> (Real, (B, Boolean))\nf (n) = (1.0, (n, True))", "let (r, (a, t)) = f x in a"},
		"tuple field":            {"R = record { p : (B, B) }", "let (a, b) = (R { p = (0, x) }).p in b"},
		"variant field":          {"V = | A | C ((B, B))", "when C (x, 0) is A -> 99 is C ((a, b)) -> a"},
		"record argument":        {"f : Box (B) -> Integer\nf (b) = b.inside", "f (Box { inside = x })"},
		"variant argument":       {"f : Maybe (B) -> Integer\nf (m) = when m is None -> 99 is Some (a) -> a", "f (Some x)"},
		"list parameter":         {"f : List (B), Integer -> Integer\nf (l) (i) = list-at l i", "f table gid + list-at table 3 - 9"},
		"list of tuples":         {"l : List (B, Integer) = [(-3, 0), (1, 0), (5, 0), (9, 0)]", "let (a, b) = list-at l gid in a"},
		"function's parameter":   {"f : (B -> Integer), Integer -> Integer\nf (g) (n) = g n", "f same x"},
		"function's result":      {"f : (Integer -> B), Integer -> Integer\nf (g) (n) = n |> g", "f same x"},
		"function in a field":    {"R = record { g : (B -> Integer) }", "(R { g = same }).g x"},
		"unnamed parameter":      {"f : Integer, B -> Integer\nf (n) = same", "f 0 x"},
		"unit":                   {"U = unit B\nf : U, Integer -> U\nf (u) (n) = u + n", "when f (U 0) x is U (n) -> n"},
		"unit from no signature": {"U = unit B\nplus (n) = U 0 + n * 1\nf : Integer -> U\nf (n) = plus n", "when f x is U (n) -> n"},
		"loop's result":          {"f : Integer, Integer -> (B, B)\nf (n) (i) = if i == 0 then (n, n) else let j = i - 1 in f n j", "let (a, b) = f x 3 in a"},
		"loop's function and list": {
			"f : (Integer -> B), List (B), Integer, Integer -> B\nf (g) (l) (n) (i) = if i == 0 then g n else f g l n (i - 1)", "f same table x 3",
		},
	} {
		for bounds, want := range map[string]string{"0 and 5 clamping": "[0 1 5 5]", "0 and 255 wrapping": "[253 1 5 9]", "-9 and 9": "[-3 1 5 9]"} {
			t.Run(name+"/"+bounds, func(t *testing.T) {
				declarations := strings.NewReplacer("Bo", "Bo", "B", "Integer between "+bounds, "\n", "\n  ").Replace(test.declarations)
				program, err := lowerText(t, types+"  "+declarations+"\n"+probe("let x = gid * 4 - 3 in "+test.expr))
				if err != nil {
					t.Fatal(err)
				}
				if got := runEntries(t, program); got != "probe "+want+"\n" {
					t.Errorf("got %s, want %s", got, want)
				}
			})
		}
	}
}
