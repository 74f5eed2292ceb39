package pngine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitwgsl/internal/sjon"
	"github.com/codexgen/codexgen/internal/plan"
)

// A register is a small buffer that a pass of the document's own keeps up. One more
// word says whether it has been filled, since an exported page runs :init at every frame.
type register struct {
	buffer string
	words  []word
}

// A word of a register has a value when its pass first runs, and perhaps another each time after.
type word struct {
	first int32
	next  func(old string) string // nil if it stays
	note  string
}

func (r register) changes() bool {
	return slices.ContainsFunc(r.words, func(w word) bool { return w.next != nil })
}

func (p *program) addRegister(want string, words []word, usage ...string) register {
	const unit = 4 // pngine wants 16 bytes of a uniform buffer
	return register{p.addBuffer(want, (len(words)/unit+1)*unit, usage...), words}
}

// launches names the register that holds the dispatch of each pass that runs once.
const launches = "launches"

// dispatchOnce returns a dispatch that has no workgroups after the first frame, however often :init runs.
func (p *program) dispatchOnce(what string, groups [3]int) *sjon.Form {
	form := sjon.New("dispatch-indirect").Set("buffer", launches).Set("offset", len(p.launches)*wordBytes)
	for axis, n := range groups {
		w := word{first: int32(n), note: fmt.Sprintf("%s, workgroups in %c", what, 'x'+axis)}
		if axis == 0 {
			w.next = func(string) string { return "0" }
		}
		p.launches = append(p.launches, w)
	}
	return form
}

// addWriters puts the passes that keep up the registers ahead of those that read them.
func (p *program) addWriters() {
	if len(p.launches) > 0 {
		p.add(named("buffer", launches).Set("size", (len(p.launches)+1)*wordBytes).Set("usage", sjon.Vector("indirect", "storage")))
		p.started = append(p.started, register{launches, p.launches})
	}
	p.init = append(p.writers("start", p.started), p.init...)
	p.perform = append(p.writers("tick", p.ticked), p.perform...)
}

// writers adds as few passes as can bind the registers, each of one thread, and returns their names.
func (p *program) writers(name string, registers []register) (passes []string) {
	for some := range slices.Chunk(registers, plan.MaxPassBuffers) {
		var (
			bindings, body strings.Builder
			buffers        []string
		)
		for i, r := range some {
			fmt.Fprintf(&bindings, "@group(0) @binding(%d) var<storage, read_write> words%[1]d: array<i32>;\n", i)
			r.write(&body, fmt.Sprint("words", i))
			buffers = append(buffers, r.buffer)
		}
		code := fmt.Sprintf("%s\n@compute @workgroup_size(1)\nfn %s() {\n%s}\n", &bindings, name, &body)
		pipeline := p.addOwnKernel(name, code, slices.Repeat([]slot{storageSlot}, len(some))...)
		passes = append(passes, p.addPass("compute-pass", name, pipeline, buffers, dispatch(1)))
	}
	return passes
}

// write spells the statements that keep up r, which WGSL knows as array.
func (r register) write(body *strings.Builder, array string) {
	at := func(i int) string { return fmt.Sprintf("%s[%d]", array, i) }
	filled := at(len(r.words))
	fmt.Fprintf(body, "  if %s == 0 {\n    %[1]s = 1;\n", filled)
	for i, w := range r.words {
		fmt.Fprintf(body, "    %s = %d; // %s\n", at(i), w.first, w.note)
	}
	if r.changes() {
		body.WriteString("  } else {\n")
	}
	for i, w := range r.words {
		if w.next != nil {
			fmt.Fprintf(body, "    %s = %s;\n", at(i), w.next(at(i)))
		}
	}
	body.WriteString("  }\n")
}
