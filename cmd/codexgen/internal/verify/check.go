package verify

import (
	"fmt"
	"math"
	"strings"

	"github.com/codexgen/codexgen/internal/plan"
)

// The tolerances of a buffer that has none in the plan. Unless it is shown,
// nothing tells whether its integers are colours or numbers.
var (
	pixelTolerance   = plan.Tolerance{Levels: 2, Outliers: plan.DefaultOutliers}
	integerTolerance = plan.Tolerance{Levels: 2, Within: 2, Outliers: plan.DefaultOutliers}
	floatTolerance   = plan.Tolerance{Within: 0.001, Outliers: plan.DefaultOutliers}
)

// A check is how one buffer is compared after one pass.
type check struct {
	pass      *plan.Pass
	buffer    *plan.Buffer
	stored    bool
	floats    bool           // the pass takes its words as Reals
	tolerance plan.Tolerance // zero for word for word
}

// allow returns the tolerance for a buffer whose words depend on a Real.
func (c check) allow(show *plan.Show) plan.Tolerance {
	switch {
	case c.buffer.Tolerance != nil:
		return *c.buffer.Tolerance
	case c.floats:
		return floatTolerance
	case show != nil && show.Buffer == c.buffer && !show.Sprites:
		return pixelTolerance
	}
	return integerTolerance
}

// A distance is how far a word is from the right one.
type distance int

const (
	equal distance = iota
	near           // within the tolerance
	far
)

func (c check) distance(want, got int32) distance {
	x, y := c.number(want), c.number(got)
	within := c.tolerance.Within
	if c.floats {
		within *= max(1, min(math.Abs(x), math.Abs(y)))
	}
	switch {
	case want == got, math.IsNaN(x) && math.IsNaN(y):
		return equal
	case within > 0 && math.Abs(x-y) <= within && !math.IsInf(x-y, 0), levelsApart(want, got) <= c.tolerance.Levels:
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
		switch c.distance(want[i], got[i]) {
		case near:
			t.near++
		case far:
			if t.far++; t.far == 1 {
				t.first = i
			}
		}
	}
	t.failed = float64(t.far) > c.tolerance.Outliers*float64(len(want))
	return t
}

// rule spells the tolerance.
func (c check) rule() string {
	var either []string
	if c.tolerance.Levels > 0 {
		either = append(either, fmt.Sprintf("%d a byte", c.tolerance.Levels))
	}
	if c.tolerance.Within > 0 {
		either = append(either, fmt.Sprintf("%g a word", c.tolerance.Within))
	}
	if len(either) == 0 {
		either = append(either, "exact")
	}
	rule := strings.Join(either, " or ")
	if c.tolerance.Outliers > 0 {
		rule += fmt.Sprintf(", %.4g%% out", 100*c.tolerance.Outliers)
	}
	return rule
}
