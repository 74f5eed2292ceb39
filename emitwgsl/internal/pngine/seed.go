package pngine

import (
	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/emitwgsl/internal/sjon"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

// A seed goes in as data, which can only be floats: two for each word, since a
// float holds any 16 bits exactly. A const array would stop at WGSL's 2047 items.
const (
	seedWordBytes = 2 * wordBytes
	seedWorkgroup = 64
	seedShader    = `@group(0) @binding(0) var<storage, read> halves: array<vec2<f32>>;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(64)
fn seed(@builtin(global_invocation_id) id: vec3<u32>) {
  if id.x < arrayLength(&words) {
    let pair = vec2<u32>(halves[id.x]);
    words[id.x] = (pair.x << 16) | pair.y;
  }
}
`
)

// addSeeds adds a run-once pass for each buffer that does not start as zeros.
func (p *program) addSeeds() {
	var pipeline string
	for _, b := range p.demo.Buffers {
		if b.Seed == nil {
			continue
		}
		if p.hold(b.Words * seedWordBytes); p.data > maxData {
			p.refuse(diag.Errorf(b.Pos, "seeding %s brings its data to %d KiB, and pngine's player has room for %d", b.Name, kibibytes(p.data), maxData>>10).
				Suggest("fill %s in a pass with once = true, or keep seeds well below %d words in all", b.Name, maxData/seedWordBytes))
			return
		}
		if pipeline == "" {
			pipeline = p.addOwnKernel("seed", seedShader, readSlot, storageSlot)
		}
		name := shader.ASCII("seed_" + b.Name)
		launch := p.dispatchOnce(name, [3]int{(b.Words-1)/seedWorkgroup + 1, 1, 1})
		p.init = append(p.init, p.addPass("compute-pass", name, pipeline, []string{p.addHalves(b), p.buffers[b]}, launch))
	}
}

func (p *program) addHalves(b *plan.Buffer) (buffer string) {
	halves := make([]uint16, 0, 2*b.Words)
	for _, word := range b.Seed {
		halves = append(halves, uint16(word>>16), uint16(word))
	}
	stem := p.stem("buffer", b.Name+"_seed")
	data, buffer := stem+"-data", stem+"-buffer"
	p.add(named("data", data).Set("float32", sjon.Vector(halves...))).Comment("The high and the low half of each word of %s.", b.Name)
	p.add(named("buffer", buffer).Set("usage", sjon.Vector("storage")).Set("data", data))
	return buffer
}
