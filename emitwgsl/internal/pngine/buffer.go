package pngine

import (
	"github.com/codexgen/codexgen/emitwgsl/internal/sjon"
	"github.com/codexgen/codexgen/internal/plan"
)

const wordBytes = 4

// A swap moves the words. pngine's pools would be free, but its exported pages never turn them.
const (
	swapWorkgroup = 256
	swapShader    = `@group(0) @binding(0) var<storage, read_write> a: array<i32>;
@group(0) @binding(1) var<storage, read_write> b: array<i32>;

@compute @workgroup_size(256)
fn swap(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
  for (var i = id.x; i < arrayLength(&a); i += groups.x * 256) {
    let word = a[i];
    a[i] = b[i];
    b[i] = word;
  }
}
`
)

// addBuffer adds a buffer of zeros and returns its name.
func (p *program) addBuffer(want string, words int, usage ...string) string {
	name := p.stem("buffer", want) + "-buffer"
	p.add(named("buffer", name).Set("size", words*wordBytes).Set("usage", sjon.Vector(usage...)))
	return name
}

func (p *program) declareBuffers() {
	for _, b := range p.demo.Buffers {
		p.buffers[b] = p.addBuffer(b.Name, b.Words, "storage", "copy-src")
	}
}

// addSwaps ends the frame with a pass for each pair.
func (p *program) addSwaps() {
	if len(p.demo.Swaps) == 0 {
		return
	}
	pipeline := p.addOwnKernel("swap", swapShader, storageSlot, storageSlot)
	passes := map[[2]*plan.Buffer]string{}
	for _, pair := range p.demo.Swaps {
		if a, b := pair[0], pair[1]; passes[pair] == "" {
			groups := min((a.Words-1)/swapWorkgroup+1, maxWorkgroups)
			passes[pair] = p.addPass("compute-pass", "swap_"+a.Name, pipeline, []string{p.buffers[a], p.buffers[b]}, dispatch(groups))
		}
		p.perform = append(p.perform, passes[pair])
	}
}
