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
	places    map[*plan.Buffer]place
	pipelines map[kernel]string

	init, perform []string // the frame's passes, by name
	tick          string   // the pass that ends a frame, if there is one
	passes, data  int      // how much of pngine's room is taken

	obstacle *diag.Diagnostic // the first thing that pngine cannot hold
}

func newProgram(demo *plan.Demo) *program {
	return &program{
		demo:      demo,
		stems:     map[string]*namer.Scope{"buffer": namer.New(), "pipeline": namer.New(), "pass": namer.New()},
		places:    map[*plan.Buffer]place{},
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
	p.data += len(code)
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

// addPipeline adds a pipeline whose bindings are the slots, and returns its name.
func (p *program) addPipeline(head, stem string, slots []slot, stages ...*sjon.Form) string {
	name, layout := stem+"-pipeline", "auto"
	if p.demo.ExplicitLayout && len(slots) > 0 {
		layout = stem + "-layout"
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

// addPass adds a pass and the group that binds it to the places, and returns its name.
func (p *program) addPass(head, want, pipeline string, places []place, commands ...*sjon.Form) string {
	stem := p.stem("pass", want)
	name := stem + "-pass"
	pass := named(head, name).Set("pipeline", pipeline).Add(commands...)
	if len(places) > 0 {
		pass.Set("bind-groups", sjon.Vector(p.addGroup(stem, pipeline, places)))
	}
	p.passes++
	p.add(pass)
	return name
}

func (p *program) addGroup(stem, pipeline string, places []place) string {
	name := stem + "-group"
	group := p.add(named("bind-group", name).Set("layout", pipeline))
	if frames := period(places); frames > maxPool {
		p.refuse(diag.Errorf(p.demo.Pos, "its swaps take more than %d frames to come round, which is the most for a pool of pngine's", maxPool).
			Suggest("swap each buffer with one other only"))
	} else if frames > 1 {
		group.Set("pool", frames)
	}
	for binding, at := range places {
		group.Add(at.entry(binding))
	}
	return name
}

func dispatch(workgroups ...int) *sjon.Form {
	return sjon.New("dispatch").Set("workgroups", sjon.Vector(workgroups...))
}

// addFrame adds the form that runs the passes, and checks that they all fit.
func (p *program) addFrame() {
	if p.tick != "" {
		p.perform = append(p.perform, p.tick)
	}
	frame := p.add(named("frame", "main"))
	if len(p.init) > 0 {
		frame.Set("init", sjon.Vector(p.init...))
	}
	frame.Set("perform", sjon.Vector(p.perform...))

	switch pos := p.demo.Pos; {
	case p.passes > maxPasses:
		p.refuse(diag.Errorf(pos, "it needs %d different passes, counting those for seeds, uniforms and drawing, and pngine allows %d", p.passes, maxPasses).
			Suggest("join some passes, or give them the same arguments: a repeated pass counts once"))
	case len(p.perform) > maxSteps:
		p.refuse(diag.Errorf(pos, "a frame takes %d steps, and pngine allows %d", len(p.perform), maxSteps).
			Suggest("spread the passes over several frames"))
	case p.data > maxData:
		p.refuse(diag.Errorf(pos, "its shaders and seeds take %d KiB, and pngine's player has room for %d", kibibytes(p.data), maxData>>10).
			Suggest("use a smaller seed, or fewer different entries and thread counts"))
	}
}

func kibibytes(bytes int) int { return (bytes + 1023) >> 10 }
