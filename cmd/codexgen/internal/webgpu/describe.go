// Package webgpu runs demos on WebGPU. It holds the JavaScript host, describes
// demos to it, and drives it in Chrome or Deno.
package webgpu

import (
	_ "embed"
	"slices"

	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

// HostJS is the ES module that plays a [Demo]. It imports nothing.
//
//go:embed host.js
var HostJS string

// A Demo is a demo as the host reads it from JSON; host.js documents the fields.
// Shaders and buffers are named by index. Buffers, passes and uniforms keep the plan's order.
type Demo struct {
	Name    string   `json:"name"`
	Shaders []Shader `json:"shaders"`
	Buffers []Buffer `json:"buffers"`
	Passes  []Pass   `json:"passes"`
	Swaps   [][2]int `json:"swaps,omitempty"`
	First   int32    `json:"first"`
	Period  int32    `json:"period"`
}

// A Shader is the WGSL of a chapter.
type Shader struct {
	Name string `json:"name"`
	Code string `json:"code"`
}

// A Buffer starts as zeros. Its seed is sent apart.
type Buffer struct {
	Name  string `json:"name"`
	Words int    `json:"words"`
}

// A Pass is one dispatch.
type Pass struct {
	Entry      string         `json:"entry"`
	Shader     int            `json:"shader"`
	EntryPoint string         `json:"entryPoint"`
	Constants  map[string]int `json:"constants"`
	Groups     [3]int         `json:"groups"`
	Once       bool           `json:"once"`
	Buffers    []int          `json:"buffers"`
	Uniforms   []Uniform      `json:"uniforms"`
}

// A Uniform is one member of a pass's uniform buffer.
type Uniform struct {
	Name  string  `json:"name"`
	Type  string  `json:"type"`
	Frame bool    `json:"frame"`
	Value float64 `json:"value"`
}

// Describe returns what the host needs to play a demo, or why WGSL cannot hold it.
func Describe(demo *plan.Demo) (*Demo, error) {
	d := &Demo{Name: demo.Name, Buffers: []Buffer{}, First: demo.First, Period: demo.Period}
	for _, buffer := range demo.Buffers {
		d.Buffers = append(d.Buffers, Buffer{buffer.Name, buffer.Words})
	}
	for _, pair := range demo.Swaps {
		d.Swaps = append(d.Swaps, [2]int(indices(demo, pair[:])))
	}
	var (
		chapters []*ir.Chapter
		shaders  []emitwgsl.Shader
	)
	for _, pass := range demo.Passes {
		chapter := pass.Entry.Chapter
		if !slices.Contains(chapters, chapter) {
			spelled, err := emitwgsl.Shaders(&lower.Program{Chapters: []*ir.Chapter{chapter}})
			if err != nil {
				return nil, err
			}
			chapters, shaders = append(chapters, chapter), append(shaders, spelled[0])
			d.Shaders = append(d.Shaders, Shader{chapter.Name + ".wgsl", spelled[0].Code})
		}
		shader := slices.Index(chapters, chapter)
		face := shaders[shader].Entries[slices.Index(chapter.Entries, pass.Entry)]
		groups, constants := face.Dispatch(pass.Threads, pass.Workgroup, pass.SharedWords())
		d.Passes = append(d.Passes, Pass{
			Entry: pass.Entry.FullName(), Shader: shader, EntryPoint: face.Point,
			Constants: constants, Groups: groups, Once: pass.Once,
			Buffers: indices(demo, pass.Buffers), Uniforms: uniforms(pass),
		})
	}
	return d, nil
}

func indices(demo *plan.Demo, buffers []*plan.Buffer) []int {
	list := make([]int, len(buffers))
	for i, buffer := range buffers {
		list[i] = slices.Index(demo.Buffers, buffer)
	}
	return list
}

func uniforms(pass *plan.Pass) []Uniform {
	list := make([]Uniform, len(pass.Uniforms))
	for i, param := range pass.Entry.Uniforms() {
		given := pass.Uniforms[i]
		list[i] = Uniform{param.Name, param.Type.String(), given.Frame, float64(given.Value.Int())}
		if param.Type.IsReal() {
			list[i].Value = given.Value.Real(param.Type)
		}
	}
	return list
}
