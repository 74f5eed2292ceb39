// Package builtinplan holds the demos of Cobblestone's chapters: a plan, and host
// chapters that do what Cobblestone's pages do in JavaScript.
package builtinplan

import (
	"embed"
	"io/fs"
	"slices"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
	"github.com/codexgen/codexgen/lower"
)

//go:embed cobblestone
var files embed.FS

// A Plan is the part of the built-in plan that some chapters make up.
type Plan struct {
	Demos   []*plan.Demo
	Hosts   []*ir.Chapter    // the host chapters that the demos run
	Sources []*typed.Chapter // what the host chapters were lowered from
}

// Load returns the demos that the chapters make up.
func Load(chapters []*ir.Chapter) (*Plan, error) {
	hosts, sources, err := lowerHosts()
	if err != nil {
		return nil, err
	}
	for _, chapter := range chapters {
		if slices.ContainsFunc(hosts, func(host *ir.Chapter) bool { return host.Name == chapter.Name }) {
			return nil, diag.Errorf(chapter.Pos, "the built-in plan has its own chapter named %s", chapter.Name).Suggest("rename this one")
		}
	}
	program := &lower.Program{Chapters: slices.Concat(chapters, hosts)}
	loaded, err := demoplan.Load("cobblestone/plan.toml", program, demoplan.Options{FS: files, Absent: func(string) bool { return true }})
	if err != nil {
		return nil, err
	}
	demos := loaded.Demos
	return &Plan{demos, UsedBy(demos, hosts), sources}, nil
}

func lowerHosts() ([]*ir.Chapter, []*typed.Chapter, error) {
	paths, err := fs.Glob(files, "cobblestone/*.codex")
	if err != nil {
		return nil, nil, err
	}
	checked, err := codex.LoadFS(files, paths...)
	if err != nil {
		return nil, nil, err
	}
	program, err := lower.Lower(checked)
	return program.Chapters, checked.Chapters, err
}

// UsedBy returns those of the hosts that a pass of the demos runs.
func UsedBy(demos []*plan.Demo, hosts []*ir.Chapter) []*ir.Chapter {
	used := map[*ir.Chapter]bool{}
	for _, demo := range demos {
		for _, pass := range demo.Passes {
			used[pass.Entry.Chapter] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(hosts), func(chapter *ir.Chapter) bool { return !used[chapter] })
}
