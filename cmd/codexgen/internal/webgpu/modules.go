package webgpu

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

const (
	runtimeFile = "codexgen-runtime.js"
	demoSuffix  = ".demo.js"
)

// Modules returns the files that gen -emit js writes for a demo and its chapters, or why WGSL cannot
// hold it. Main names the one whose default export is the demo's class.
func Modules(demo *plan.Demo) (main string, files map[string][]byte, err error) {
	var program lower.Program
	for _, pass := range demo.Passes {
		if chapter := pass.Entry.Chapter; !slices.Contains(program.Chapters, chapter) {
			program.Chapters = append(program.Chapters, chapter)
		}
	}
	files, err = emitwgsl.EmitJS(&program, &demoplan.Plan{Demos: []*plan.Demo{demo}})
	for name := range files {
		if strings.HasSuffix(name, demoSuffix) {
			main = name
		}
	}
	return main, files, err
}

// RuntimeJS returns the module that all the others import. It also opens devices.
func RuntimeJS() []byte {
	files, _ := emitwgsl.EmitJS(new(lower.Program), nil) // which has nothing to refuse
	return files[runtimeFile]
}
