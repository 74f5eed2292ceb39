package cpu

import (
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

const atomicHelpers = `
  lock : Integer -> [Device] Integer
  lock (at) = if device-atomic-cas at 0 1 == 0 then 0 else lock at
  ticket : Integer, Integer -> [Device] Integer
  ticket (b) (mine) = if device-load b 1 == mine then 0 else ticket b mine
  raise : Integer, Integer -> [Device] Integer
  raise (b) (x) = act
    seen <- device-load b 0
    if device-atomic-cas b seen (max seen x) == seen then 0 else raise b x
  end
  insert : Integer, Integer, Integer -> [Device] Integer
  insert (b) (slot) (x) = if device-atomic-cas (b + slot * 4) 0 x == 0 then slot else insert b (slot + 1) x
  work : Integer, Integer -> [Device] Integer
  work (b) (n) = if device-atomic-add b 1 >= n then 0 else work b n
  row : Integer, Integer, Integer, Integer -> [Device] Integer
  row (b) (at) (i) (sum) = if i >= 40 then sum else row b at (i + 1) (sum + device-load-u16 (b + (at + i) * 2))
  only : Integer, Integer -> Integer
  only (unread) (x) = x`

func TestWhatAtomicsAllow(t *testing.T) {
	for value, want := range map[string]struct{ tally, vectors bool }{
		"only (device-atomic-add (src + gid * 4) n) 0":                   {true, true},
		"device-atomic-add (src + gid * 4) n":                            {false, true},
		"only (device-atomic-add (src + gid * 4) n) (device-load src 0)": {false, true},
		"only (device-atomic-exchange (src + gid * 4) n) 0":              {false, true},

		"lock src":                             {false, false},
		"ticket src (device-atomic-add src 1)": {false, false},
		"raise src gid":                        {false, true},
		"insert src gid gid":                   {false, true},
		"work src n":                           {false, true},
	} {
		k, err := Compile(irtest.Storing(t, atomicHelpers, value), "k", Targets)
		testenv.Must(t, err)
		if tally, vectors := k.Tallies != 0, len(k.Paths) > 1; tally != want.tally || vectors != want.vectors {
			t.Errorf("%s: copies for each worker %t and vector code %t, want %+v", value, tally, vectors, want)
		}
	}
}

func TestHalvesAndAddressesAreWholeVectors(t *testing.T) {
	for value, want := range map[string]string{
		"device-load (src + n + gid * 4) 0":               "load.run",
		"device-load-u16 (src + gid * 2)":                 "load.halves",
		"device-store-f16 src gid (real-from-int gid)":    "store.halves",
		"row src (gid * n) 0 0":                           "load.block",
		"device-atomic-add (src + n) (bit-and gid 1) + 1": "locked.add",
	} {
		code, err := Explain(irtest.Storing(t, atomicHelpers, value), "vector")
		testenv.Must(t, err)
		if !strings.Contains(code, " "+want+" ") || strings.Contains(code, "permute") {
			t.Errorf("%s is not reached by %s alone:\n%s", value, want, code)
		}
	}
}
