package pngine

import (
	"fmt"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/ir"
)

// addUniforms adds the buffer of a step's uniforms, and returns its name. It is the step's
// alone, because pngine's setUniform and its exported pages ignore a binding's offset.
func (p *program) addUniforms(s *step) string {
	var words []word
	for i, param := range s.Entry.Uniforms() {
		given := s.Uniforms[i]
		w := word{first: int32(given.Value), note: shader.ASCII(s.Entry.Name + "." + param.Name)}
		if given.Frame {
			w.first = p.demo.First
		}
		if given.Frame && !s.Once {
			w.next = p.nextFrame
		}
		if param.Type == ir.F32 {
			w.note += fmt.Sprintf(", the bits of %v", given.Value.F32())
		}
		words = append(words, w)
	}
	r := p.addRegister(s.Entry.Name+"_uniforms", words, "uniform", "storage", "copy-dst")
	if r.changes() {
		p.ticked = append(p.ticked, r)
	} else {
		p.started = append(p.started, r)
	}
	return r.buffer
}

// nextFrame spells the number of the frame after the given one.
func (p *program) nextFrame(frame string) string {
	if p.demo.Period == 0 {
		return frame + " + 1"
	}
	last := p.demo.FrameUniform(int(p.demo.Period) - 1)
	return fmt.Sprintf("select(%[1]s + 1, %[2]d, %[1]s == %[3]d)", frame, p.demo.First, last)
}
