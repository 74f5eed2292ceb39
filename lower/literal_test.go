package lower_test

import (
	"strings"
	"testing"
)

func TestLiteralsBeyondAnInteger(t *testing.T) {
	const constants = "  big = 3000000000\n  alias : Integer = big\n  bits = #B2D05E00\n  R = record { n : Integer }\n  r = R { n = big }\n" +
		"  held : Integer between 0 and 9 clamping = big\n  selfish : Integer = selfish\n"
	for expr, want := range map[string]string{
		"min 7 3000000000":                       "3000000000 is beyond a 32-bit Integer, so min would take it for -1294967296",
		"if gid >= 2147483648 then 1 else 0":     "so >= would",
		"if -2147483649 < gid then 1 else 0":     "take it for 2147483647",
		"max alias gid":                          "it is written here",
		"abs r.n":                                "so abs would",
		"let n = big in gid / n":                 "write #B2D05E00",
		"int-rem big gid":                        "so int-rem would",
		"gid |> int-mod big":                     "so int-mod would",
		"real-to-int (real-from-int 4294967295)": "so a conversion to Real would",
		"held":                                   "so clamping would",
		"real-to-int 340282360000000000000000000000000000000.0": "too large for a Real of 32 bits",

		"real-to-int 340282350000000000000000000000000000000.0":   "",
		"min 7 #B2D05E00 + max bits -2147483648 + abs 2147483647": "",
		"min 7 (gid * big + bit-xor gid 2654435761)":              "",
		"if 1.0 / 0.0 > real-from-int gid then 1 else 0":          "",
		"if gid == big then 2147483648 else min selfish 0":        "",
	} {
		_, err := lowerText(t, constants+probe(expr))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", expr, err, want)
		}
	}
}
