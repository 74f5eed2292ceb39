package gallery

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/plan"
)

var supportFile = regexp.MustCompile(`^codexgen(_support|-runtime)`)

// A listing is a file that a demo's page shows.
type listing struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// listings returns the demo's chapters and what gen writes for them, by extension, as JSON.
func (e *exhibit) listings(context.Context) ([]byte, error) {
	byExt := map[string][]listing{}
	for _, source := range e.sources {
		byExt[".codex"] = append(byExt[".codex"], listing{filepath.Base(source.Path), source.Text})
	}
	batch := workspace.Batch{Demos: []*plan.Demo{e.demo}}
	for _, pass := range e.demo.Passes {
		if !slices.Contains(batch.Chapters, pass.Entry.Chapter) {
			batch.Chapters = append(batch.Chapters, pass.Entry.Chapter)
		}
	}
	program, planned := batch.ForEmitters()
	files, goErr := emitgo.Emit(program, planned, emitgo.Options{NoAssembly: true})
	shaders, shaderErr := emitwgsl.Emit(program, planned, emitwgsl.Options{})
	if err := errors.Join(goErr, shaderErr); err != nil {
		return nil, err
	}
	maps.Copy(files, shaders)
	maps.Copy(files, e.modules)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// Seeds are not text, and the support files are the same for every demo.
		if ext := filepath.Ext(name); ext != ".bin" && ext != ".ts" && !supportFile.MatchString(name) {
			byExt[ext] = append(byExt[ext], listing{name, string(files[name])})
		}
	}
	return json.Marshal(byExt)
}
