package opt

import (
	"fmt"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
)

// The two loops share their loads of the weights, and the second needs a word that is loaded after the store.
const twoLoops = `Chapter: Probe
  cites Gpu chapter DeviceEffect

  dot : Integer, Integer, Integer, Integer, Integer -> [Device] Integer
  dot (src) (weights) (at) (i) (sum) =
    if i >= 9 then sum else dot src weights at (i + 1) (sum * 3 + device-load src (at + i) * device-load weights (at * 2 + i))

  total : Integer, Integer, Integer, Integer -> [Device] Integer
  total (weights) (at) (i) (sum) = if i >= 9 then sum else total weights at (i + 1) (sum * 5 + device-load weights (at * 2 + i))

  probe : Integer, Integer, Integer, Integer, Integer -> [Device] Integer
  probe (src) (dst) (weights) (sums) (gid) = act
    first <- dot src weights (gid * 9) 0 (device-load sums gid)
    device-store dst (gid * %d) 0
    device-store sums gid (first + total weights (gid * 9) 0 (device-load sums gid))
  end
`

func TestNoFusionDelaysALoadPastAStoreInPlace(t *testing.T) {
	for stride, want := range map[int]int{9: 2, 10: 1} { // With another stride, dst cannot be src.
		k, err := Optimise(irtest.Entry(t, fmt.Appendf(nil, twoLoops, stride)), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(k.all(graph.Run)); got != want {
			t.Errorf("with a stride of %d there are %d loops, want %d", stride, got, want)
		}
	}
}
