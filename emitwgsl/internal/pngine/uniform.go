package pngine

import (
	"fmt"
	"strings"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/emitwgsl/internal/sjon"
	"github.com/codexgen/codexgen/internal/ir"
)

// The uniforms of all steps are slices of one buffer, so that they cost two passes in all.
const (
	uniformBuffer = "uniforms"
	sliceAlign    = 256 // what WebGPU asks of a binding's offset
	structAlign   = 16
)

// addUniforms gives each step its slice. It adds a pass that fills them once,
// and one that moves each "frame" on after a frame.
func (p *program) addUniforms(steps []*step) {
	var start, tick strings.Builder
	end := 0
	for _, s := range steps {
		if len(s.Uniforms) == 0 || s.uniforms.size > 0 {
			continue
		}
		s.uniforms = place{buffer: uniformBuffer, offset: roundUp(end, sliceAlign), size: roundUp(len(s.Uniforms)*wordBytes, structAlign)}
		end = s.uniforms.offset + s.uniforms.size
		p.writeUniforms(&start, &tick, s)
	}
	if end == 0 {
		return
	}
	p.add(named("buffer", uniformBuffer).Set("size", end).Set("usage", sjon.Vector("uniform", "storage")))
	p.init = append(p.init, p.addWriter("start", start.String()))
	if tick.Len() > 0 {
		p.tick = p.addWriter("tick", tick.String())
	}
}

func (p *program) writeUniforms(start, tick *strings.Builder, s *step) {
	for i, param := range s.Entry.Uniforms() {
		word := fmt.Sprintf("words[%d]", s.uniforms.offset/wordBytes+i)
		note := shader.ASCII(s.Entry.Name + "." + param.Name)
		value := int32(s.Uniforms[i].Value)
		if s.Uniforms[i].Frame {
			value = p.demo.First
		}
		if s.Uniforms[i].Frame && !s.Once {
			fmt.Fprintf(tick, "  %s = %s; // %s\n", word, p.nextFrame(word), note)
		}
		if param.Type == ir.F32 {
			note += fmt.Sprintf(", the bits of %v", s.Uniforms[i].Value.F32())
		}
		fmt.Fprintf(start, "  %s = %d; // %s\n", word, value, note)
	}
}

// nextFrame spells the number of the frame after the given one.
func (p *program) nextFrame(frame string) string {
	if p.demo.Period == 0 {
		return frame + " + 1"
	}
	last := p.demo.FrameUniform(int(p.demo.Period) - 1)
	return fmt.Sprintf("select(%[1]s + 1, %[2]d, %[1]s == %[3]d)", frame, p.demo.First, last)
}

// addWriter adds a pass in which one thread runs the statements on the words of the uniforms.
func (p *program) addWriter(name, statements string) string {
	code := "@group(0) @binding(0) var<storage, read_write> words: array<i32>;\n\n" +
		"@compute @workgroup_size(1)\nfn " + name + "() {\n" + statements + "}\n"
	stem := p.stem("pipeline", name)
	pipeline := p.addPipeline("compute-pipeline", stem, []slot{storageSlot}, stage("compute", p.addModule(stem, code), name))
	return p.addPass("compute-pass", name, pipeline, []place{{buffer: uniformBuffer}}, dispatch(1))
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
