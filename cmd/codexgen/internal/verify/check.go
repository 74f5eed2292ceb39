package verify

import (
	"math"

	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
)

// A check is how one buffer is compared after one pass.
type check struct {
	pass       *plan.Pass
	buffer     *plan.Buffer
	stored     bool
	floats     bool // the pass takes its words as Reals
	halves     bool // it stores halves, so each is a number of its own
	halfFloats bool // and takes them as Reals
	ordered    bool // atomics may let the order of the threads reach it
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
	if c.halves {
		return max(c.apart(i, want&0xffff, got&0xffff), c.apart(i, want>>16&0xffff, got>>16&0xffff))
	}
	return c.apart(i, want, got)
}

// apart judges that word, or a half of it.
func (c check) apart(i int, want, got int32) distance {
	x, y := c.number(want), c.number(got)
	levels, within := c.levels, c.within
	switch {
	case c.floats, c.halfFloats:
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
	if c.halfFloats {
		return widenHalf(word)
	}
	return float64(word)
}

// widenHalf returns the binary16 in the low bits. Its fields are moved to where a binary32 has them, and that is scaled.
func widenHalf(half int32) float64 {
	const exponent = 0x7C00
	bits := uint32(half&0x8000)<<16 | uint32(half&0x7FFF)<<13
	if half&exponent == exponent {
		bits |= 0x7F800000
	}
	return math.Ldexp(float64(math.Float32frombits(bits)), 127-15)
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
	order     effect // what was put down to the order of the threads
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
