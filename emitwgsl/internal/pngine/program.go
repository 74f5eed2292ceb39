package pngine

import (
	"cmp"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/emitwgsl/internal/sjon"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
	"github.com/codexgen/codexgen/internal/plan"
)

// A program is a demo's document as it is being written. All its forms share
// one namespace, so a name is a stem, which has no hyphen, and a suffix for its kind.
type program struct {
	demo      *plan.Demo
	shaders   map[*ir.Entry]*shader.Module
	forms     []*sjon.Form
	stems     map[string]*namer.Scope // by kind
	buffers   map[*plan.Buffer]string
	pipelines map[kernel]string

	init, perform   []string   // the frame's passes, by name
	started, ticked []register // those that are filled once, and those that change at each frame
	launches        []word     // the workgroups of the passes that run once
	passes, data    int        // how much of pngine's room is taken

	obstacle *diag.Diagnostic // the first thing that pngine cannot hold
}

func newProgram(demo *plan.Demo) *program {
	return &program{
		demo:      demo,
		stems:     map[string]*namer.Scope{"buffer": namer.New(), "pipeline": namer.New(), "pass": namer.New()},
		buffers:   map[*plan.Buffer]string{},
		data:      sectionBytes,
		shaders:   map[*ir.Entry]*shader.Module{},
		pipelines: map[kernel]string{},
	}
}

// spellEntries gives each entry a shader that holds no more than it needs.
func (p *program) spellEntries(spell Speller) (err error) {
	for _, pass := range p.demo.Passes {
		if err == nil && p.shaders[pass.Entry] == nil {
			p.shaders[pass.Entry], err = spell(pass.Entry)
		}
	}
	return err
}

// stem returns a stem like want that nothing else of its kind has.
func (p *program) stem(kind, want string) string { return p.stems[kind].Name(shader.ASCII(want)) }

func (p *program) add(form *sjon.Form) *sjon.Form {
	p.forms = append(p.forms, form)
	return form
}

func (p *program) refuse(why *diag.Diagnostic) { p.obstacle = cmp.Or(p.obstacle, why) }

// addModule adds a shader module and returns its name.
func (p *program) addModule(stem, code string) string {
	name := stem + "-wgsl"
	p.hold(len("\n") + len(code))
	p.add(named("shader-module", name).SetText("code", code))
	return name
}

// A slot is a binding as a layout describes it.
type slot struct{ visibility, access string }

var (
	readSlot    = slot{"compute", "read-only-storage"}
	storageSlot = slot{"compute", "storage"}
	uniformSlot = slot{"compute", "uniform"}
)

// addOwnKernel adds the module and pipeline of an entry point that no chapter has, and returns the pipeline's name.
func (p *program) addOwnKernel(point, code string, slots ...slot) string {
	stem := p.stem("pipeline", point)
	return p.addPipeline("compute-pipeline", stem, computeBytes+len(point), slots, stage("compute", p.addModule(stem, code), point))
}

// addPipeline adds a pipeline whose descriptor has that size and whose bindings are the slots, and returns its name.
func (p *program) addPipeline(head, stem string, bytes int, slots []slot, stages ...*sjon.Form) string {
	p.hold(bytes)
	name, layout := stem+"-pipeline", "auto"
	if p.demo.ExplicitLayout && len(slots) > 0 {
		layout = stem + "-layout"
		p.hold(layoutBytes)
		p.hold(layoutBytes + len(slots)*slotBytes)
		entries := p.add(named("bind-group-layout", stem+"-slots"))
		for binding, s := range slots {
			entry := sjon.New("entry").Set("binding", binding).Set("visibility", sjon.Vector(s.visibility))
			entries.Add(entry.Add(sjon.New("buffer").Set("type", s.access)))
		}
		p.add(named("pipeline-layout", layout).Set("bind-group-layouts", sjon.Vector(stem+"-slots")))
	}
	p.add(named(head, name).Set("layout", layout).Add(stages...))
	return name
}

// addPass adds a pass and the group that binds it to the buffers, and returns its name.
func (p *program) addPass(head, want, pipeline string, buffers []string, commands ...*sjon.Form) string {
	stem := p.stem("pass", want)
	name := stem + "-pass"
	pass := named(head, name).Set("pipeline", pipeline).Add(commands...)
	if len(buffers) > 0 {
		pass.Set("bind-groups", sjon.Vector(p.addGroup(stem, pipeline, buffers)))
	}
	p.passes++
	p.hold(passBytes)
	p.add(pass)
	return name
}

func (p *program) addGroup(stem, pipeline string, buffers []string) string {
	name := stem + "-group"
	group := p.add(named("bind-group", name).Set("layout", pipeline))
	p.hold(groupBytes + len(buffers)*bindingBytes)
	for binding, buffer := range buffers {
		group.Add(sjon.New("entry").Set("binding", binding).Set("buffer", buffer))
	}
	return name
}

func dispatch(workgroups ...int) *sjon.Form {
	return sjon.New("dispatch").Set("workgroups", sjon.Vector(workgroups...))
}

// addFrame adds the form that runs the passes.
func (p *program) addFrame() {
	const queue = "clock-queue"
	clock := p.addBuffer("clock", 4, "uniform", "copy-dst")
	p.add(named("queue", queue)).
		Add(sjon.New("write-buffer").Set("buffer", clock).Set("data", "pngine-inputs")).
		Comment("Nothing reads this, but an exported page draws only once unless the time is written.")
	frame := p.add(named("frame", "main"))
	if len(p.init) > 0 {
		frame.Set("init", sjon.Vector(p.init...))
	}
	frame.Set("before", sjon.Vector(queue)).Set("perform", sjon.Vector(p.perform...))
}
