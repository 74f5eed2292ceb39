package verify

import (
	"math"

	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
)

// A check is how one buffer is compared after one pass.
type check struct {
	pass   *plan.Pass
	buffer *plan.Buffer
	stored bool
	floats bool // the pass takes its words as Reals
	tolerance
}

// A distance is how far a word is from the right one.
type distance int

const (
	equal distance = iota
	near           // within the tolerance
	far
)

// distance judges word i of the buffer.
func (c check) distance(i int, want, got int32) distance {
	x, y := c.number(want), c.number(got)
	levels, within := c.levels, c.within
	switch {
	case c.floats:
		within *= max(1, min(math.Abs(x), math.Abs(y)))
	case c.sprites && i%raster.SpriteWords == raster.SpriteWords-1:
		within = 0
	case c.sprites:
		levels = 0
	}
	switch {
	case want == got, math.IsNaN(x) && math.IsNaN(y):
		return equal
	case within > 0 && math.Abs(x-y) <= within && !math.IsInf(x-y, 0), levelsApart(want, got) <= levels:
		return near
	}
	return far
}

func (c check) number(word int32) float64 {
	if c.floats {
		return float64(math.Float32frombits(uint32(word)))
	}
	return float64(word)
}

func levelsApart(a, b int32) (levels int) {
	for shift := 0; shift < 32; shift += 8 {
		apart := int(uint8(a>>shift)) - int(uint8(b>>shift))
		levels = max(levels, apart, -apart)
	}
	return levels
}

// A tally counts the words of a buffer that are not equal.
type tally struct {
	near, far int
	first     int // the index of the first that is far
	failed    bool
}

func (c check) compare(want, got []int32) (t tally) {
	for i := range want {
		if d := c.distance(i, want[i], got[i]); d == near {
			t.near++
		} else if d == far {
			if t.far++; t.far == 1 {
				t.first = i
			}
		}
	}
	t.failed = float64(t.far) > c.outliers*float64(len(want))
	return t
}
