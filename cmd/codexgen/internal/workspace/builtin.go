package workspace

import (
	"embed"
	"io/fs"
	"slices"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/sealed"
	"github.com/codexgen/codexgen/lower"
)

// BuiltinPlan stands in place of a plan's path for the demos of Cobblestone's chapters.
const BuiltinPlan = "cobblestone"

// builtinFiles holds that plan and its host chapters, which do what Cobblestone's pages do in JavaScript.
//
//go:embed cobblestone
var builtinFiles embed.FS

// addBuiltin adds the built-in demos that the batch's chapters make up, and the host chapters that those use.
func (b *Batch) addBuiltin() error {
	hosts, err := b.lowerHosts()
	if err != nil {
		return err
	}
	for _, chapter := range b.Chapters {
		if slices.ContainsFunc(hosts, func(host *ir.Chapter) bool { return host.Name == chapter.Name }) {
			return diag.Errorf(chapter.Pos, "the built-in plan has its own chapter named %s", chapter.Name).Suggest("rename this one")
		}
	}
	program := sealChapters(slices.Concat(b.Chapters, hosts))
	demos, err := demoplan.Load("cobblestone/plan.toml", program, demoplan.Options{FS: builtinFiles, Absent: func(string) bool { return true }})
	if err != nil {
		return err
	}
	b.Demos = sealed.Open(demos).Demos
	b.hosts = usedBy(b.Demos, hosts)
	b.Chapters = append(b.Chapters, b.hosts...)
	return nil
}

func (b *Batch) lowerHosts() ([]*ir.Chapter, error) {
	paths, err := fs.Glob(builtinFiles, "cobblestone/*"+chapterExt)
	if err != nil {
		return nil, err
	}
	checked, err := codex.LoadFS(builtinFiles, paths...)
	if err != nil {
		return nil, err
	}
	b.hostSources = sealed.Open(checked).Chapters
	program, err := lower.Lower(checked)
	return sealed.Open(program).Chapters, err
}

// usedBy returns those of the chapters that a pass of the demos runs.
func usedBy(demos []*plan.Demo, chapters []*ir.Chapter) []*ir.Chapter {
	used := map[*ir.Chapter]bool{}
	for _, demo := range demos {
		for _, pass := range demo.Passes {
			used[pass.Entry.Chapter] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(chapters), func(chapter *ir.Chapter) bool { return !used[chapter] })
}
