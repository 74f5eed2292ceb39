package emitwgsl

import (
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitwgsl/internal/jsmodule"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/namer"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

// EmitJS returns ES modules by base name: <Chapter>.js, with the shader inside, for each chapter;
// <demo>.demo.js and its seeds for each demo; a .d.ts file for each of those; and codexgen-runtime.js,
// which they import. The plan may be nil, and never changes a chapter's files.
//
// The error lists all that WGSL cannot hold, and then there are no files.
func EmitJS(program *lower.Program, demos *demoplan.Plan) (_ map[string][]byte, err error) {
	defer diag.Recover(&err, diag.Pos{})
	var (
		shaders []jsmodule.Shader
		planned []*plan.Demo
		faults  diag.List
	)
	for _, c := range program.Chapters {
		module, err := spell(c)
		faults.Add(err)
		shaders = append(shaders, jsmodule.Shader{Module: module, Chapter: c, File: namer.File(c.Name) + ".wgsl"})
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	if demos != nil {
		planned = demos.Demos
	}
	return jsmodule.Emit(shaders, planned)
}
