package lower_test

import "testing"

func TestDefaultWorkgroup(t *testing.T) {
	const helpers = `  size = 2 * 64
  place : Integer, Integer, Integer -> Integer
  place (b) (n) (t) = b * n + t
  pair : Integer, Integer -> (Integer, Integer)
  pair (b) (t) = (b, t)
  index : [Device] Integer = block-idx-x * 32 + thread-idx-x
  count : Integer -> Integer
  count (n) = if n < 9 then count (n + 1) else n
`
	for expr, want := range map[string]int{
		"block-idx-x * 256 + thread-idx-x":            256,
		"t + size * b":                                128,
		"let n = 10, base = b * n * n in base + t":    100,
		"bit-shl b 4 + t":                             16,
		"skip + b * 256 + t":                          256,
		"place b 8 t + place b 8 t":                   8,
		"let (u, v) = pair b t in u * 48 + v":         48,
		"index":                                       32,
		"if b == 0 then b * 256 + t else b * 256 + t": 256,
		"b * 4096 + t":                                64,
		"b * block-dim-x + t":                         64,
		"b * skip + t":                                64,
		"b * 256 + t * 2":                             64,
		"b * 256 - t":                                 64,
		"(b * 2 + skip) * 16 + t":                     64,
		"b + t":                                       64,
		"place b 8 t + place b 16 t":                  64,
		"if t == 0 then b * 256 + t else 0":           64,
		"b * 256 + t + count t":                       64,
		"device-load out t + (b * 256 + t)":           64,
		"block-idx-y * 16 + t":                        64,
	} {
		for gid, want := range map[string]int{"(last)": want, "(gid)": 256} {
			if gid == "(gid)" && expr == "block-idx-y * 16 + t" {
				continue
			}
			program, err := lowerText(t, helpers+"  k : Integer, Integer, Integer -> [Device] Integer\n  k (out) (skip) "+gid+
				" = act\n    t <- thread-idx-x\n    b <- block-idx-x\n    device-store out ("+expr+") 1\n  end\n")
			if err != nil {
				t.Fatal(err)
			}
			entries := program.Chapters[0].Entries
			if got := entries[len(entries)-1].Workgroup; got != want {
				t.Errorf("%s, with %s: a workgroup of %d, want %d", expr, gid, got, want)
			}
		}
	}
}
