package gallery

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/namer"
	"github.com/codexgen/codexgen/internal/plan"
)

// An exhibit is one demo of a gallery. Its exported fields are what scripts read as
// data/NAME.json, and assets/exhibit.js documents them. Paths start from that folder.
type exhibit struct {
	Name       string    `json:"name"`
	About      string    `json:"about"`
	Version    string    `json:"version"`
	Show       *show     `json:"show"`
	Simulation bool      `json:"simulation"`
	Buffers    []buffer  `json:"buffers"`
	Settings   []setting `json:"settings"`
	Module     string    `json:"module"`
	Program    string    `json:"program"`
	Listings   string    `json:"listings"`

	demo    *plan.Demo
	sources []*diag.File
	main    string            // the demo's own module
	modules map[string][]byte // with its chapters' and its seeds
	files   map[string]file
}

type show struct {
	Buffer     int   `json:"buffer"`
	Sprites    bool  `json:"sprites"`
	Width      int   `json:"width"`
	Height     int   `json:"height"`
	Background int32 `json:"background"`
}

type buffer struct {
	Name  string `json:"name"`
	Words int    `json:"words"`
	Reals bool   `json:"reals"`
	Seed  string `json:"seed,omitempty"`
}

// A setting is a uniform to which the plan gives a value.
type setting struct {
	Pass  int     `json:"pass"`
	Entry string  `json:"entry"`
	Once  bool    `json:"once"`
	Name  string  `json:"name"`
	Type  string  `json:"type"`
	Value float64 `json:"value"`
}

func newExhibit(batch *workspace.Batch, demo *plan.Demo) (_ *exhibit, err error) {
	e := &exhibit{
		Name: demo.Name, About: about(batch, demo), Simulation: runner.IsSimulation(demo), Settings: settingsOf(demo),
		Buffers: []buffer{}, demo: demo, sources: batch.Sources(demo), files: map[string]file{},
	}
	if e.main, e.modules, err = webgpu.Modules(demo); err != nil {
		return nil, err
	}
	reals := reachedByReals(demo)
	for _, b := range demo.Buffers {
		e.Buffers = append(e.Buffers, buffer{Name: b.Name, Words: b.Words, Reals: slices.Contains(reals, b)})
	}
	if s := demo.Show; s != nil {
		e.Show = &show{slices.Index(demo.Buffers, s.Buffer), s.Sprites, s.Width, s.Height, s.Background}
	}
	e.Version, err = e.digest()
	return e, err
}

func settingsOf(demo *plan.Demo) []setting {
	settings := []setting{}
	for p, pass := range demo.Passes {
		for i, param := range pass.Entry.Uniforms() {
			given := pass.Uniforms[i]
			if given.Frame {
				continue
			}
			value := float64(given.Value.Int())
			if param.Type.IsReal() {
				value = given.Value.Real(param.Type)
			}
			settings = append(settings, setting{p, pass.Entry.FullName(), pass.Once, param.Name, param.Type.String(), value})
		}
	}
	return settings
}

// Stem is the demo's name as it stands in a path.
func (e *exhibit) Stem() string { return namer.File(e.Name) }

// digest covers all that the exhibit's files are made from.
func (e *exhibit) digest() (string, error) {
	hash := sha256.New()
	for _, source := range e.sources {
		hash.Write([]byte(filepath.Base(source.Path) + source.Text))
	}
	for _, name := range slices.Sorted(maps.Keys(e.modules)) {
		hash.Write(e.modules[name])
	}
	err := json.NewEncoder(hash).Encode(e)
	return fmt.Sprintf("%.8x", hash.Sum(nil)), err
}

// furnish gives the exhibit its files, with a wasm program that goes by the given name.
func (e *exhibit) furnish(programName string, program file, camera *camera) {
	add := func(name string, f file) string {
		e.files["data/"+name] = f
		return name
	}
	e.Program = add(namer.File(programName)+".wasm", program)
	e.Listings = add(e.Stem()+".sources.json", lazy(e.listings))
	add(e.Stem()+".json", func(context.Context) ([]byte, error) { return json.Marshal(e) })
	if e.Show != nil {
		add(e.Stem()+".jpg", camera.thumbnail(e.demo))
	}
	// A browser never loads a module twice from one address, so each version has a folder.
	folder := e.Version + "/"
	for name, data := range e.modules {
		add(folder+name, fixed(data))
	}
	e.Module = folder + e.main
	for i, b := range e.demo.Buffers {
		if b.Seed != nil {
			e.Buffers[i].Seed = folder + e.seedFile(b)
		}
	}
}

// seedFile names the file from which the module seeds a buffer, so that wasm needs no copy of it.
func (e *exhibit) seedFile(b *plan.Buffer) string {
	seed, _ := binary.Append(nil, binary.LittleEndian, b.Seed) // which takes any words
	for _, name := range slices.Sorted(maps.Keys(e.modules)) {
		if bytes.Equal(e.modules[name], seed) {
			return name
		}
	}
	panic("gallery: the modules lack the seed of " + b.Name)
}

func demosOf(exhibits []*exhibit) []*plan.Demo {
	demos := make([]*plan.Demo, len(exhibits))
	for i, e := range exhibits {
		demos[i] = e.demo
	}
	return demos
}
