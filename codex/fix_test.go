package codex

import (
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/internal/diag"
)

// TestExactFixes applies the edits of a chapter's one diagnostic. What results must have none.
func TestExactFixes(t *testing.T) {
	const (
		math   = "cites Gpu chapter DeviceMath\n  "
		device = "cites Gpu chapter DeviceEffect\n  "
	)
	for wrong, right := range map[string]string{
		"a = floor 2.5":                         "a = real-floor 2.5",
		"a = sqrtf 2.5":                         math + "a = real-sqrt 2.5",
		"a = real-tan 2.5":                      math + "a = cordic-tan 2.5",
		"a = real-sin 2.5":                      math + "a = real-sin 2.5",
		"a = real-sni 2.5":                      math + "a = real-sin 2.5",
		math + "a = cos 2.5":                    math + "a = real-cos 2.5",
		"a : ThreadIndex -> Real = \\i -> 1.0":  "cites Gpu chapter Thread\n  a : ThreadIndex -> Real = \\i -> 1.0",
		"a (width) = wdith":                     "a (width) = width",
		"a = bit_xor 1 2":                       "a = bit-xor 1 2",
		"real-log (x) = x\n  a = real_log 1":    "real-log (x) = x\n  a = real-log 1",
		"a = true":                              "a = True",
		"a : Float = 1.0":                       "a : Real = 1.0",
		"a :: Real = 1.0":                       "a : Real = 1.0",
		"a = 1e-6":                              "a = 0.000001",
		"a = 2.5E+3f*2.0":                       "a = 2500.0*2.0",
		"a = 0xffu + 1":                         "a = #ff + 1",
		"a = 7u":                                "a = 7",
		"a = .5":                                "a = 0.5",
		"a = 1 != 2":                            "a = 1 /= 2",
		"a = !True":                             "a = not True",
		"a = 1\u00a0+ 2":                        "a = 1 + 2",
		"a = 5 -1":                              "a = 5 - 1",
		"a = 1.5 * 2":                           "a = 1.5 * 2.0",
		"a : Real = -2":                         "a : Real = -2.0",
		"a = when 1 is _ => 2":                  "a = when 1 is _ -> 2",
		"a = act\n    x = 1\n    x\n  end":      "a = act\n    x <- 1\n    x\n  end",
		"a = act\n    let x <- 1\n    x\n  end": "a = act\n    x <- 1\n    x\n  end",
		"a = 1\n      + 2\n + 3":                "a = 1\n      + 2\n      + 3",
		"a = 1\n  Section: Two":                 "a = 1\nSection: Two",
		"a = 1\nSECTION: Two":                   "a = 1\nSection: Two",
		device + "a : Integer -> Integer\n  a (b) = device-load b 0": device + "a : Integer -> [Device] Integer\n  a (b) = device-load b 0",
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			chapter := func(text string) string { return strings.ReplaceAll("Chapter: F\n  "+text+"\n", "\n", newline) }
			text := chapter(wrong)
			found := diagnose(text)
			if len(found) != 1 {
				t.Errorf("%q: want one diagnostic, got %v", wrong, found)
				continue
			}
			for _, edit := range slices.SortedFunc(slices.Values(found[0].Edits), func(a, b diag.Edit) int { return int(b.Pos.Start - a.Pos.Start) }) {
				text = text[:edit.Pos.Start] + edit.Text + text[edit.Pos.End:]
			}
			if left := diagnose(text); text != chapter(right) || left != nil {
				t.Errorf("%v\nleads to %q, with %v", found, text, left)
			}
		}
	}
}

func diagnose(text string) diag.List {
	chapters, faults := files{"F.codex": text}.load("F.codex")
	if faults != nil {
		return faults
	}
	return chapters[0].Warnings
}
