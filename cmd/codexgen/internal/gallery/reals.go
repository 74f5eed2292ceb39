package gallery

import (
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/influence"
	"github.com/codexgen/codexgen/internal/plan"
)

// reachedByReals returns the buffers whose words can depend on a Real or on the order of atomics, through
// any number of passes and frames. In the others, Go and WebGPU have no excuse to differ.
func reachedByReals(demo *plan.Demo) (reached []*plan.Buffer) {
	reach := func(b *plan.Buffer) {
		if !slices.Contains(reached, b) {
			reached = append(reached, b)
		}
	}
	for known := -1; known < len(reached); {
		known = len(reached)
		for _, pass := range demo.Passes {
			sources := influence.Sources{Reals: true, Order: true}
			for i, param := range pass.Entry.Buffers {
				if slices.Contains(reached, pass.Buffers[i]) {
					sources.Buffers = append(sources.Buffers, param)
				}
			}
			effects := influence.Of(pass.Entry, sources)
			for i, param := range pass.Entry.Buffers {
				if effects[param].Words != influence.None {
					reach(pass.Buffers[i])
				}
			}
		}
		for _, pair := range demo.Swaps {
			if slices.Contains(reached, pair[0]) || slices.Contains(reached, pair[1]) {
				reach(pair[0])
				reach(pair[1])
			}
		}
	}
	return reached
}
