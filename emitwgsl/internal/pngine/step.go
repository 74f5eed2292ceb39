package pngine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

// A step is a pass of the document. It stands for all those of the plan that do the same.
type step struct {
	*plan.Pass
	name string // once it is added
}

// steps returns the step for each pass of the plan.
func (p *program) steps() []*step {
	var steps []*step
	for _, pass := range p.demo.Passes {
		if i := slices.IndexFunc(steps, func(s *step) bool { return repeats(pass, s.Pass) }); i >= 0 {
			steps = append(steps, steps[i])
		} else {
			steps = append(steps, &step{Pass: pass})
		}
	}
	return steps
}

// repeats reports whether one pass can serve for both. pngine cannot repeat one that runs once.
func repeats(a, b *plan.Pass) bool {
	return !a.Once && !b.Once && a.Entry == b.Entry && a.Threads == b.Threads && a.Workgroup == b.Workgroup &&
		a.SharedWords() == b.SharedWords() && slices.Equal(a.Buffers, b.Buffers) && slices.Equal(a.Uniforms, b.Uniforms)
}

func (p *program) addSteps(steps []*step) {
	for _, s := range steps {
		if s.name == "" {
			s.name = p.addStep(s)
		}
		if s.Once {
			p.init = append(p.init, s.name)
		} else {
			p.perform = append(p.perform, s.name)
		}
	}
}

func (p *program) addStep(s *step) string {
	face := p.shaders[s.Entry].Entries[s.Entry]
	p.refuse(sharedObstacle(s.Pos, s.Entry, s.SharedWords()))
	groups, overrides := face.Dispatch(s.Threads, s.Workgroup, s.SharedWords())
	for axis, name := range face.Threads { // Even a limit that stops no thread, so that the dispatch can be edited.
		overrides[name] = s.Threads[axis]
	}
	var buffers []string
	for _, b := range s.Buffers {
		buffers = append(buffers, p.buffers[b])
	}
	if len(s.Uniforms) > 0 {
		buffers = append(buffers, p.addUniforms(s))
	}
	launch := dispatch(groups[:]...)
	if s.Once {
		launch = p.dispatchOnce(shader.ASCII(s.Entry.Name), groups)
	}
	return p.addPass("compute-pass", s.Entry.Name, p.pipeline(s.Entry, overrides), buffers, launch)
}

// A kernel is an entry with values for its overrides. Each has a module of its
// own, because a constant holds for a whole module.
type kernel struct {
	entry     *ir.Entry
	overrides string
}

// pipeline returns the name of a kernel's pipeline, and adds it if this is its first use.
func (p *program) pipeline(e *ir.Entry, overrides map[string]int) string {
	k := kernel{e, fmt.Sprint(overrides)}
	if name, added := p.pipelines[k]; added {
		return name
	}
	slots := slices.Repeat([]slot{storageSlot}, len(e.Buffers))
	if len(e.Uniforms()) > 0 {
		slots = append(slots, uniformSlot)
	}
	stem, module := p.stem("pipeline", e.Name), p.shaders[e]
	point := module.Entries[e].Point
	compute := stage("compute", p.addModule(stem, module.Code), point)
	p.data += len(overrides) * constantBytes
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		compute.Add(constant(name, overrides[name]))
	}
	p.pipelines[k] = p.addPipeline("compute-pipeline", stem, computeBytes+len(point), slots, compute)
	return p.pipelines[k]
}
