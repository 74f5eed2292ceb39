package runner

import (
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/influence"
	"github.com/codexgen/codexgen/internal/plan"
)

// Reach returns the frames that leave a demo as it is at frame n: a simulation is led up to it from 0.
func Reach(demo *plan.Demo, n int) Frames {
	if IsSimulation(demo) {
		return Frames{Last: n, Lead: n}
	}
	return Frames{First: n, Last: n}
}

// IsSimulation reports whether the words that a frame leaves may depend on which frames ran before it:
// it loads what they stored, or paints over them and so leaves some of their words standing.
func IsSimulation(demo *plan.Demo) bool {
	frame := map[*plan.Buffer]*bufferUse{}
	for _, buffer := range demo.Buffers {
		frame[buffer] = &bufferUse{}
	}
	for _, pass := range demo.Passes {
		if pass.Once && slices.ContainsFunc(pass.Uniforms, func(u plan.Uniform) bool { return u.Frame }) {
			return true // It matters which frame is the first.
		} else if !pass.Once {
			follow(pass, frame)
		}
	}
	return len(demo.Swaps) > 0 || slices.ContainsFunc(demo.Buffers, func(b *plan.Buffer) bool { return frame[b].carried || frame[b].painted })
}

// A bufferUse is what the passes of a frame have done with a buffer so far.
type bufferUse struct {
	varies  bool // its words may differ with the frame number
	cleared bool // all its words have been stored
	loaded  bool // before that
	painted bool // the frame number decides which words have been stored
	carried bool // a load may have seen what an earlier frame stored
}

func follow(pass *plan.Pass, frame map[*plan.Buffer]*bufferUse) {
	var sources influence.Sources
	for i, uniform := range pass.Entry.Uniforms() {
		if pass.Uniforms[i].Frame {
			sources.Uniforms = append(sources.Uniforms, uniform)
		}
	}
	for i, param := range pass.Entry.Buffers {
		if frame[pass.Buffers[i]].varies {
			sources.Buffers = append(sources.Buffers, param)
		}
	}
	effects := influence.Of(pass.Entry, sources)
	for i, param := range pass.Entry.Buffers {
		use, effect := frame[pass.Buffers[i]], effects[param]
		use.varies = effect.Words != influence.None
		use.loaded = use.loaded || param.Loaded && !use.cleared
		use.carried = use.carried || use.loaded && (param.Stored || use.painted)
		use.cleared = use.cleared || effect.OwnWord && pass.Threads[0] >= pass.Buffers[i].Words
		use.painted = (use.painted || effect.Wavers) && !use.cleared
	}
}
