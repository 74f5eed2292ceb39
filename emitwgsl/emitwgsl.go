// Package emitwgsl spells lowered chapters as WGSL compute shaders, and as
// pngine documents that hold those shaders and their pipelines.
//
// A shader has the entry points, bindings and uniform members that the original
// WGSL plug gives it, so a page written for the plug works unchanged.
package emitwgsl

import (
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/sealed"
	"github.com/codexgen/codexgen/internal/sjon"
	"github.com/codexgen/codexgen/internal/wgsl"
	"github.com/codexgen/codexgen/lower"
)

// Options adjusts what Emit writes. The zero value asks for everything.
type Options struct {
	NoSjon bool // leave out the pngine documents
}

// Emit returns files by base name: <Chapter>.wgsl and <Chapter>.sjon for each
// chapter. The plan may be nil, and never changes those two.
//
// The error lists all that WGSL cannot hold, and then there are no files.
func Emit(program *lower.Program, _ *demoplan.Plan, options Options) (map[string][]byte, error) {
	files := map[string][]byte{}
	var faults diag.List
	for _, c := range sealed.Open(program).Chapters {
		module, err := wgsl.Spell(c)
		if err != nil {
			faults.Add(err)
			continue
		}
		files[c.Name+".wgsl"] = []byte(module.Code)
		if !options.NoSjon {
			files[c.Name+".sjon"] = chapterDocument(c, module)
		}
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return files, nil
}

// chapterDocument returns the shader module and a pipeline for each entry. Each
// fixes the size of its workgroup, because only then does pngine check it.
func chapterDocument(c *ir.Chapter, module *wgsl.Module) []byte {
	const shader = "shader"
	forms := []*sjon.Form{sjon.New("shader-module").Set("name", shader).SetText("code", module.Code)}
	for _, e := range c.Entries {
		face := module.Entries[e]
		stage := sjon.New("compute").Set("module", shader).Set("entry", face.Point)
		sizes := [...]int{e.Workgroup, 1, 1}
		for axis, name := range face.Workgroup {
			stage.Add(sjon.New("constant").Set("name", name).Set("value", sizes[axis]))
		}
		forms = append(forms, sjon.New("compute-pipeline").Set("name", face.Point+"-pipeline").Set("layout", "auto").Add(stage))
	}
	return sjon.Document(wgsl.Header(c), forms...)
}
