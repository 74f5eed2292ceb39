package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/influence"
	"github.com/codexgen/codexgen/internal/plan"
)

// A tolerance is a [plan.Tolerance] with its defaults filled in. The zero one is word for word.
type tolerance struct {
	levels   int
	within   float64
	outliers float64
	sprites  bool // levels is for the colour of each sprite, and within for its other words
}

// The tolerances of a buffer that has none in the plan.
var (
	pixelTolerance   = tolerance{levels: 2}
	spriteTolerance  = tolerance{levels: 2, within: 2, sprites: true}
	integerTolerance = tolerance{within: 2}
	halfTolerance    = tolerance{within: 0.002}
	floatTolerance   = tolerance{within: 0.001}
)

// edgeOutliers allows for rays at an edge, which hit on one side and miss on the other.
const edgeOutliers = 0.003

// allow returns the tolerance for a buffer that Reals move so far.
func (c check) allow(demo *plan.Demo, reals influence.Degree) (t tolerance) {
	planned, shown := c.buffer.Tolerance, isShown(demo, c.buffer)
	switch {
	case reals == influence.None:
		return tolerance{}
	case planned != nil:
		t = tolerance{levels: planned.Levels, within: planned.Within}
	case c.floats:
		t = floatTolerance
	case c.halfFloats:
		t = halfTolerance
	case shown && demo.Show.Sprites:
		t = spriteTolerance
	case shown:
		t = pixelTolerance
	default:
		t = integerTolerance
	}
	if planned != nil && planned.Outliers != nil {
		t.outliers = *planned.Outliers
	} else if reals == influence.Decides {
		t.outliers = edgeOutliers
	}
	return t
}

// isShown reports whether a demo shows the words of b, now or after a swap.
func isShown(demo *plan.Demo, b *plan.Buffer) bool {
	return demo.Show != nil && (demo.Show.Buffer == b || slices.ContainsFunc(demo.Swaps, func(pair [2]*plan.Buffer) bool {
		return slices.Contains(pair[:], b) && slices.Contains(pair[:], demo.Show.Buffer)
	}))
}

// rule spells the tolerance.
func (c check) rule() string {
	t, number := c.tolerance, "word"
	if c.halves {
		number = "half"
	}
	var either []string
	if t.levels > 0 {
		either = append(either, fmt.Sprintf("%d a byte", t.levels))
	}
	if t.within > 0 {
		either = append(either, fmt.Sprintf("%g a %s", t.within, number))
	}
	rule := strings.Join(either, " or ")
	if t.sprites {
		rule = fmt.Sprintf("%d a byte of colour, %g a number", t.levels, t.within)
	} else if rule == "" {
		rule = "exact"
	}
	if t.outliers > 0 {
		rule += fmt.Sprintf(", %.4g%% out", 100*t.outliers)
	}
	return rule
}
