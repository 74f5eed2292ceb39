package gallery

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

// An exhibit is one demo of a gallery. Its exported fields are what scripts read as
// data/NAME.json, and assets/worker.js documents them. Paths start from that folder.
type exhibit struct {
	*webgpu.Demo
	About      string         `json:"about"`
	Version    string         `json:"version"`
	Show       *show          `json:"show"`
	Simulation bool           `json:"simulation"`
	Seeds      map[int]string `json:"seeds"`
	Program    string         `json:"program"`

	demo    *plan.Demo
	sources []*diag.File
	files   map[string]file
}

type show struct {
	Buffer     int   `json:"buffer"`
	Sprites    bool  `json:"sprites"`
	Width      int   `json:"width"`
	Height     int   `json:"height"`
	Background int32 `json:"background"`
}

func newExhibit(batch *workspace.Batch, demo *plan.Demo) (*exhibit, error) {
	described, err := webgpu.Describe(demo)
	if err != nil {
		return nil, err
	}
	e := &exhibit{
		Demo: described, About: about(batch, demo),
		Simulation: runner.IsSimulation(demo), Seeds: map[int]string{},
		demo: demo, sources: batch.Sources(demo), files: map[string]file{},
	}
	if s := demo.Show; s != nil {
		e.Show = &show{slices.Index(demo.Buffers, s.Buffer), s.Sprites, s.Width, s.Height, s.Background}
	}
	e.Version, err = e.digest()
	return e, err
}

// digest covers all that the exhibit's files are made from.
func (e *exhibit) digest() (string, error) {
	hash := sha256.New()
	for _, source := range e.sources {
		hash.Write([]byte(source.Text))
	}
	for _, buffer := range e.demo.Buffers {
		if err := binary.Write(hash, binary.LittleEndian, buffer.Seed); err != nil {
			return "", err
		}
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
	e.Program = add(programName+".wasm", program)
	add(e.Name+".json", func(context.Context) ([]byte, error) { return json.Marshal(e) })
	add(e.Name+".sources.json", lazy(e.listings))
	if e.Show != nil {
		add(e.Name+".jpg", lazy(func(ctx context.Context) ([]byte, error) { return camera.thumbnail(ctx, e) }))
	}
	for i, buffer := range e.demo.Buffers {
		if buffer.Seed != nil {
			e.Seeds[i] = add(fmt.Sprintf("%s.%d.bin", e.Name, i), func(context.Context) ([]byte, error) {
				return binary.Append(nil, binary.LittleEndian, buffer.Seed)
			})
		}
	}
}

func demosOf(exhibits []*exhibit) []*plan.Demo {
	demos := make([]*plan.Demo, len(exhibits))
	for i, e := range exhibits {
		demos[i] = e.demo
	}
	return demos
}
