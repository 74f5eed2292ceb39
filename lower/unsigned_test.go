package lower_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

// wordProbe gives an expression the unsigned words w and v, and n, which is v with a sign.
const wordProbe = `
  top : Integer = #80000000
  flag : Boolean -> Integer
  flag (b) = if b then 1 else 0
  field : Integer, Integer -> Integer
  field (word) (unit-size) = int-mod (word / unit-size) 10
  digits : Integer, Integer -> Integer
  digits (word) (count) = if word < 10 then count else digits (word / 10) (count + 1)
  least : Integer, Integer, Integer -> [Device] Integer
  least (at) (left) (best) = if left == 0 then best else least (at + 4) (left - 1) (min best (device-load-u32 at))
  until : Integer, Integer -> Integer
  until (i) (count) = if i == count | i == 9 then i else until (i + 1) count
  probe : Integer, Integer, Integer, Integer -> [Device] Integer
  probe (a) (b) (out) (gid) = act
    w <- device-load-u32 (a + gid * 4)
    v <- device-load-u32 (b + gid * 4)
    n <- device-load b gid
    device-store out gid (%s)
  end
`

var edgeWords = []int32{
	0, 1, 2, 3, 7, 10, 255, 256, 65537, 1<<24 + 1, 1 << 30, math.MaxInt32 - 1, math.MaxInt32,
	math.MinInt32, math.MinInt32 + 1, math.MinInt32 + 128, math.MinInt32 + 129, math.MinInt32 + 384, -1234567890, -256, -7, -2, -1,
}

// onWords returns what an expression gives for each pair of edge words.
func onWords(t *testing.T, expr string, wide bool) ([]int32, error) {
	checked, err := codex.LoadFS(fstest.MapFS{"Case.codex": {Data: fmt.Appendf([]byte(header), wordProbe, expr)}}, "Case.codex")
	testenv.Must(t, err)
	checked.WideIntegers = wide
	lowered, err := lower.Lower(checked)
	if err != nil {
		return nil, err
	}
	testenv.Must(t, ir.Verify((*ir.Program)(lowered)))
	words := map[string][]int32{}
	for _, w := range edgeWords {
		for _, v := range edgeWords {
			words["a"], words["b"], words["out"] = append(words["a"], w), append(words["b"], v), append(words["out"], 0)
		}
	}
	entries := lowered.Chapters[0].Entries
	entry, d := entries[len(entries)-1], eval.Dispatch{Threads: line(len(words["out"])), Workgroup: line(64)}
	for _, b := range entry.Buffers {
		d.Buffers = append(d.Buffers, words[b.Name])
	}
	testenv.Must(t, eval.Compile(entry).Run(t.Context(), d))
	return words["out"], nil
}

func TestUnsignedWordsGiveCodexsAnswer(t *testing.T) {
	exprs := []string{
		"w / 256", "w / 1", "w / 1000", "w / top", "int-rem w 256", "int-mod w 1000", "int-rem w #80000000", "abs w / 2",
		"bit-shr w 4", "bit-shr w (bit-and v 31) / 3", "bit-shru w 31", "flag (w == #FFFFFFFF)", "flag (w >= top)", "flag (w < 0)",
		"real-approx-to-bits (real-approx-from-int w)", "real-to-int (real-from-int w / 4.0)",
		"(w - w / 256 * 256) / 3", "bit-and (w * 31 + v) #FFFFFFFF / 7", "bit-and w #FF000000 / 3", "bit-xor w v / 3", "bit-and (bit-not w) #FFFFFFFF / 3",
		"flag (bit-and n #FF000000 == bit-and v #FF000000)", "(if n > 3 then w else 5) / 3", "if w >= 5 then (w - 5) / 3 else 0", "if n > 0 then w / n / 3 else 0",
		"field w 100 + 10 * field n 100", "digits w 1 + 100 * digits n 1", "least (a + gid * 4) 30 #FFFFFFFF / 3", "until 0 w",
		"f32-mul-bits w #BF800000 / 65536", "f32-max-bits w v / 3", "f32-to-f16-bits (w + v)", "flag (w == real-approx-to-bits (bits-to-real-approx v))",
		"w / bit-shl 1 (bit-and n 31)", "int-rem w (bit-shl 1 (bit-and n 31))", "w / (if n > 3 then 256 else 2)", "w / (if n > 3 then 256 else 3)",
		"flag ((if n > 3 then bit-and w 255 else top) * 2 == 510)",
		"device-load a (w / #10000000)", "device-load-u16 (a + bit-and w 62) / 3",
	}
	for _, operands := range [][]any{{"w", "v"}, {"w", "n"}, {"n", "w"}} {
		for _, form := range []string{
			"%s / %s", "int-rem %s %s", "int-mod %s %s", "min %s %s / 3", "max %s %s / 3",
			"flag (%s < %s)", "flag (%s <= %s)", "flag (%s > %s)", "flag (%s >= %s)", "flag (%s == %s)", "flag (%s /= %s)",
		} {
			exprs = append(exprs, fmt.Sprintf(form, operands...))
		}
	}
	for _, expr := range exprs {
		want, _ := onWords(t, expr, true)
		got, err := onWords(t, expr, false)
		if err != nil {
			t.Errorf("%s: %v", expr, err)
		} else if !slices.Equal(got, want) {
			i := 0
			for got[i] == want[i] {
				i++
			}
			t.Errorf("%s is %d, and not %d, for words %d and %d", expr, got[i], want[i], edgeWords[i/len(edgeWords)], edgeWords[i%len(edgeWords)])
		}
	}
}

func TestSharedMemoryKeepsUnsignedWords(t *testing.T) {
	const read = "0 * shared-store-u32 (thread-idx-x * 4) %s + shared-load-u32 (thread-idx-x * 4) / 3"
	for stored, third := range map[string]func(w, n int32) int32{
		"w": func(w, _ int32) int32 { return int32(uint32(w) / 3) },
		"n": func(_, n int32) int32 { return n / 3 },
	} {
		for _, wide := range []bool{false, true} {
			got, err := onWords(t, fmt.Sprintf(read, stored), wide)
			testenv.Must(t, err)
			for i := range got {
				if want := third(edgeWords[i/len(edgeWords)], edgeWords[i%len(edgeWords)]); got[i] != want {
					t.Fatalf("storing %s, wide %v: word %d is %d, want %d", stored, wide, i, got[i], want)
				}
			}
		}
	}
}

func TestLostSignsAreRefused(t *testing.T) {
	const lost, unclear = "may not fit in 32 bits", "cannot tell whether this means -1 or 4294967295"
	for expr, want := range map[string]string{
		"(w + v) / 2": lost, "flag (w - 5 < 0)": lost, "bit-shru (w * 31) 16": lost, "int-mod (w + 1) 7": lost, "abs (w - v)": lost,
		"w / n / 3": lost, "(if n > 3 then w else n) / 3": lost, "field (w + 1) 10": lost, "real-to-int (real-from-int (negate w))": lost,
		"flag (w == 4294967295)": unclear, "flag (w > -1)": unclear,
	} {
		_, err := onWords(t, expr, false)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "Case.codex:") {
			t.Errorf("%s: got %v, want a fault in the chapter with %q", expr, err, want)
		}
	}
}
