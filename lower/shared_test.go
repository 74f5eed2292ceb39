package lower_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
)

const sharing = `
  put : Integer -> [Device] Integer
  put (word) = shared-store-u32 (word * 4) word

  stride : Integer, Integer -> [Device] Integer
  stride (word) (stop) = if word >= stop then 0 else act
    put word
    stride (word + 256) stop
  end

  count : Integer, Integer -> [Device] Integer
  count (t) (k) = if k == 24 then 0 else act
    put (k * 256 + t)
    count t (k + 1)
  end

  halve : Integer, Integer -> [Device] Integer
  halve (t) (s) = if s == 0 then 0 else act
    if t < s then put (t + s) else 0
    halve t (s / 2)
  end

  probe : Integer, Integer, Integer -> [Device] Integer
  probe (dst) (n) (gid) = act
    t <- thread-idx-x
    x <- device-load dst gid
    %s
    device-store dst gid (shared-load-u32 (x * 4))
  end
`

func sharingEntry(t *testing.T, statement string) *ir.Entry {
	t.Helper()
	program, err := lowerText(t, fmt.Sprintf(sharing, statement))
	if err != nil {
		t.Fatal(err)
	}
	entries := program.Chapters[0].Entries
	return entries[len(entries)-1]
}

func TestSharedMemoryIsSized(t *testing.T) {
	for statement, want := range map[string]string{
		"0":                                     "1 proven",
		"put t":                                 "1024 proven",
		"put 6000":                              "6001 proven",
		"if t < 64 then put (t * 2) else 0":     "127 proven",
		"if t >= 8 | t < 2 then 0 else put t":   "8 proven",
		"put ((t - t / 16 * 16) * 65 + t / 16)": "1039 proven",
		"put (bit-and x 8191)":                  "8192 proven",
		"stride t 324":                          "324 proven",
		"stride t 6000":                         "6000 proven",
		"halve t 128":                           "256 proven",

		// These hold in the entry's own workgroup of 256, and not in a larger one.
		"count t 0":                           "6144",
		"put (t * 32)":                        "8161",
		"if gid < n then put (t * 32) else 0": "8161",
		"if t < n then put (5000 + t) else 0": "5256",

		// These may well need no more than every device has.
		"put n":                             "4096",
		"put x":                             "4096",
		"stride t n":                        "4096",
		"put (t * 16)":                      "4096",
		"put (t - 1)":                       "4096",
		"put (t * 1073741824)":              "4096",
		"put (min t n * 32)":                "4096",
		"if t < n then put (t * 32) else 0": "4096",
		"if t / 64 == 0 then put (t * 32) else 0": "4096",
		"put 70000": "4096",
	} {
		e := sharingEntry(t, statement)
		got := fmt.Sprint(e.SharedWords)
		if e.SharedProven {
			got += " proven"
		}
		if got != want {
			t.Errorf("%s: %s, want %s", statement, got, want)
		}
	}
}

func TestAStoreOutsideSharedMemoryFails(t *testing.T) {
	kernel := eval.Compile(sharingEntry(t, "put n"))
	for _, c := range []struct {
		word, stated int
		want         string
	}{
		{4095, 0, "4095"},
		{4096, 0, "stores word 4096 of shared memory, which has 4096"},
		{6143, 6144, "6143"},
		{6144, 6144, "shared = 6145"},
		{-1, 6144, "clamp the address"},
	} {
		dst, one := []int32{int32(c.word)}, [3]int{1, 1, 1}
		err := kernel.Run(t.Context(), eval.Dispatch{
			Threads: one, Workgroup: one, Shared: c.stated, Buffers: [][]int32{dst}, Uniforms: []ir.Value{ir.I32.Int(int64(c.word))},
		})
		got := fmt.Sprint(dst[0])
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || (err == nil) != (c.want == fmt.Sprint(c.word)) {
			t.Errorf("word %d with %d stated: %s, want %s", c.word, c.stated, got, c.want)
		}
	}
}
