package runner

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

//go:embed harness/harness.go
var harnessSource []byte

func childSources(demos []*plan.Demo) (map[string][]byte, error) {
	return moduleSources(demos, emitgo.Options{Package: "main"}, harnessSource, childMain)
}

// moduleSources returns a module that holds what gen writes for the demos and their
// chapters, a harness, and a main function. Seeds are left out, since a job brings its buffers.
func moduleSources(demos []*plan.Demo, options emitgo.Options, harness []byte, main *template.Template) (map[string][]byte, error) {
	var batch workspace.Batch
	for _, demo := range demos {
		batch.Demos = append(batch.Demos, unseeded(demo))
		for _, pass := range demo.Passes {
			batch.Chapters = append(batch.Chapters, pass.Entry.Chapter)
		}
	}
	slices.SortFunc(batch.Chapters, func(a, b *ir.Chapter) int { return strings.Compare(a.Name, b.Name) })
	batch.Chapters = slices.Compact(batch.Chapters)

	program, planned := batch.ForEmitters()
	sources, err := emitgo.Emit(program, planned, options)
	if err != nil {
		return nil, err
	}
	sources["go.mod"] = []byte("module demos\n\ngo 1.26\n")
	sources["harness/harness.go"] = harness
	var source bytes.Buffer
	err = main.Execute(&source, emitgo.Demos(planned))
	sources["main.go"] = source.Bytes()
	return sources, err
}

// unseeded returns a copy of demo whose buffers start as zeros.
func unseeded(demo *plan.Demo) *plan.Demo {
	bare := *demo
	bare.Buffers, bare.Passes, bare.Swaps = nil, nil, nil
	twin := map[*plan.Buffer]*plan.Buffer{}
	for _, buffer := range demo.Buffers {
		twin[buffer] = &plan.Buffer{Name: buffer.Name, Pos: buffer.Pos, Words: buffer.Words}
		bare.Buffers = append(bare.Buffers, twin[buffer])
	}
	for _, pass := range demo.Passes {
		copied := *pass
		copied.Buffers = nil
		for _, buffer := range pass.Buffers {
			copied.Buffers = append(copied.Buffers, twin[buffer])
		}
		bare.Passes = append(bare.Passes, &copied)
	}
	for _, pair := range demo.Swaps {
		bare.Swaps = append(bare.Swaps, [2]*plan.Buffer{twin[pair[0]], twin[pair[1]]})
	}
	if demo.Show != nil {
		bare.Show = new(*demo.Show)
		bare.Show.Buffer = twin[demo.Show.Buffer]
	}
	return &bare
}

var childMain = mainTemplate("harness.Package{UsePath: cxUsePath, WithWorkers: Codexgen_WithWorkers, NewDemo: newDemo}.Main()", "")

// mainTemplate returns the template of a main.go for the names of some demos, given
// the body of its main function and any more fields that its harness.Demo has.
func mainTemplate(body, fields string) *template.Template {
	return template.Must(template.New("main").Parse(`package main

import "demos/harness"

func main() { ` + body + ` }

func newDemo(name string) harness.Demo {
	switch name {
	{{- range .}}
	case {{printf "%q" .Name}}:
		d := {{.Constructor}}()
		return harness.Demo{
			Step: d.Step, Frame: &d.Frame,
			Buffers: []*[]int32{ {{range .Buffers}}&d.Buffers.{{.}}, {{end}} },
			` + fields + `
		}
	{{- end}}
	}
	panic("no demo " + name)
}
`))
}
