package lower_test

import (
	"strings"
	"testing"
)

func TestInPlace(t *testing.T) {
	const helpers = `  at : Integer, Integer -> Integer
  at (row) (width) = row * width
  sum : Integer, Integer, Integer, Integer -> [Device] Integer
  sum (a) (i) (stop) (total) = if i >= stop then total else sum a (i + 1) stop (total + device-load a i)
  copy : Integer, Integer, Integer, Integer, Integer -> [Device] Integer
  copy (a) (y) (i) (stop) (back) = if i >= stop then 0 else act
    device-store y i (device-load a i)
    copy a y (i + 1) stop back
  end
  smear : Integer, Integer, Integer, Integer -> [Device] Integer
  smear (a) (y) (i) (gid) = if i >= 3 then 0 else act
    device-store y (gid * 4 + i + 1) (device-load a (gid * 4 + i))
    smear a y (i + 1) gid
  end
  again : Integer, Integer, Integer, Integer, Integer -> [Device] Integer
  again (a) (y) (times) (i) (stop) = if times >= 2 then 0 else act
    copy a y i stop 0
    again a y (times + 1) i stop
  end
  total : Integer, Integer, Integer, Integer, Integer -> [Device] Integer
  total (a) (y) (i) (gid) (so-far) =
    if i >= 3 then device-store y (gid * 3) so-far else total a y (i + 1) gid (so-far + device-load a (gid * 3 + i))
`
	for body, want := range map[string]string{
		"device-store y gid (device-load a gid + device-load b gid)":                              "a:y b:y",
		"if gid < n then device-store y gid (device-load a gid + device-load b (gid / n)) else 0": "a:y",
		"device-store y (block-idx-x * block-dim-x + thread-idx-x) (device-load a gid)":           "a:y",
		"device-store y (n - gid) (device-load a (n - gid) + device-load y 0)":                    "a:y",
		"device-store y (at (gid / n) n + (gid - gid / n * n)) (device-load a gid)":               "a:y",
		"device-store y (gid / 8 * 8 + int-rem gid 8) (device-load a gid)":                        "a:y",
		"x <- device-load a gid; device-store y gid 0; device-store z gid x":                      "a:y a:z",
		"device-store y gid 0; device-store z gid (device-load a gid)":                            "a:z",
		"if n > 0 then device-store y gid 0 else 0; device-store y gid (device-load a gid)":       "",
		"if n > 0 then device-store y gid 0 else device-store y gid (device-load a gid)":          "a:y",
		"device-store-f32 y gid (real-from-int (device-load a gid))":                              "",

		// Other threads' words.
		"device-store y gid (device-load a (gid + 1))":                     "",
		"device-store y gid (device-load a (gid + n))":                     "",
		"device-store y gid (device-load a gid); device-store y 0 1":       "",
		"device-store y (gid / 2) (device-load a (gid / 2))":               "",
		"device-store y (gid * n) (device-load a (gid * n))":               "",
		"device-store y (gid * gid) (device-load a (gid * gid))":           "",
		"device-store y n (device-load a n)":                               "",
		"device-store y thread-idx-x (device-load a thread-idx-x)":         "",
		"i <- gid + device-load b gid; device-store y i (device-load a i)": "",

		// Records.
		"device-store y (gid * 2) (device-load a (gid * 2)); device-store y (gid * 2 + 1) (device-load a (gid * 2 + 1))": "a:y",
		"device-store y (gid * 2) (device-load a (gid * 2 + 1)); device-store y (gid * 2 + 1) (device-load a (gid * 2))": "",
		"device-store y (gid * 2) (device-load a (gid * 2 + 2))":                                                         "",
		"device-store y (gid * 2) (device-load a gid)":                                                                   "",
		"total a y 0 gid 0": "a:y",
		"smear a y 0 gid":   "",

		// Rows.
		"copy a y (gid * n) (gid * n + n) (sum a (gid * n) (gid * n + n) 0)":     "a:y",
		"copy a y (gid * 64) (min n (gid * 64 + 64)) 0":                          "a:y",
		"copy a y (gid * n) (gid * n + n + 1) 0":                                 "",
		"copy a y (gid * n - 1) (gid * n + n) 0":                                 "",
		"copy a y (gid * 64) (gid * 64 + n) 0":                                   "",
		"copy a y (gid * n) (gid * n + n) 0; sum a (gid * n) (gid * n + n) 0":    "",
		"again a y 0 (gid * n) (gid * n + n)":                                    "",
		"x <- device-load a gid; sync-threads; device-store y gid x":             "a:y",
		"x <- device-load a gid; device-store y gid x; sync-threads; x":          "",
		"x <- device-load a (gid + 1); sync-threads; device-store y gid (x + 1)": "",
	} {
		program, err := lowerText(t, helpers+"  probe : Integer, Integer, Integer, Integer, Integer, Integer -> [Device] Integer\n"+
			"  probe (a) (b) (y) (z) (n) (gid) = act\n    "+strings.ReplaceAll(body, "; ", "\n    ")+"\n  end\n"+
			"  all : Integer, Integer, Integer -> [Device] Integer\n  all (a) (y) (gid) = total a y 0 gid (again a y 0 0 0 + smear a y 0 0 + sum a 0 0 0)\n")
		if err != nil {
			t.Fatal(err)
		}
		var pairs []string
		for _, e := range program.Chapters[0].Entries {
			for _, in := range e.Buffers {
				for _, out := range in.InPlace {
					if e.Name == "probe" {
						pairs = append(pairs, in.Name+":"+out.Name)
					}
				}
			}
		}
		if got := strings.Join(pairs, " "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
