package pnginetest_test

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/pnginetest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

//go:embed testdata/probe.toml
var probePlan string

func wordFile(t *testing.T, words []int32) *fstest.MapFile {
	data, err := binary.Append(nil, binary.LittleEndian, words)
	testenv.Must(t, err)
	return &fstest.MapFile{Data: data}
}

// load reads a plan for the chapter Probe.
func load(t *testing.T, text string) (*lower.Program, *demoplan.Plan) {
	t.Helper()
	checked, err := codex.Load("testdata/Probe.codex")
	testenv.Must(t, err)
	program, err := lower.Lower(checked)
	testenv.Must(t, err)
	long := make([]int32, 3010)
	for i := range long {
		long[i] = int32(i) * -1640531535
	}
	demos, err := demoplan.Load("plan.toml", program, demoplan.Options{FS: fstest.MapFS{
		"plan.toml": {Data: []byte(text)},
		"long.bin":  wordFile(t, long),
		"full.bin":  wordFile(t, make([]int32, 64900)),
		"huge.bin":  wordFile(t, make([]int32, 65537)),
		"extremes.bin": wordFile(t, []int32{
			math.MaxInt32, 8, -1, -1,
			8, math.MinInt32, -1, -1,
			-30000, 20000, -1, 0x80FF40, // the largest glow
			66000, 8, 0xFFFF, 0x7FC00001, // the edge of the largest square
		}),
	}})
	testenv.Must(t, err)
	return program, demos
}

func probes(t *testing.T) []*plan.Demo {
	_, demos := load(t, probePlan)
	return demos.Demos
}

func document(t *testing.T, demo *plan.Demo) pnginetest.Document {
	t.Helper()
	documents, warnings := emit(t, &lower.Program{}, &demoplan.Plan{Demos: []*plan.Demo{demo}})
	if len(warnings) > 0 {
		t.Fatal(warnings)
	}
	return documents[demo.Name+".demo.sjon"]
}

// emit returns the documents, each of which the reader has accepted, and the warnings.
func emit(t *testing.T, program *lower.Program, demos *demoplan.Plan) (map[string]pnginetest.Document, []string) {
	t.Helper()
	var warnings []string
	files, err := emitwgsl.Emit(program, demos, emitwgsl.Options{Warn: func(w error) { warnings = append(warnings, w.Error()) }})
	testenv.Must(t, err)
	documents := map[string]pnginetest.Document{}
	for name, text := range files {
		if filepath.Ext(name) != ".sjon" {
			continue
		}
		if documents[name], err = pnginetest.Read(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	return documents, warnings
}

func emitBatch(t *testing.T, pattern, planPath string) {
	batch, err := workspace.Load([]string{pattern}, planPath)
	testenv.Must(t, err)
	program, demos := batch.ForEmitters()
	documents, warnings := emit(t, program, demos)
	if want := len(batch.Chapters) + len(batch.Demos); len(documents) != want {
		t.Errorf("%d documents, want %d\n%s", len(documents), want, strings.Join(warnings, "\n"))
	}
}

func TestGalleryIsValid(t *testing.T) { emitBatch(t, "../../../../testdata/gallery", "") }

func TestRealDemosAreValid(t *testing.T) {
	root := os.Getenv("COBBLESTONE")
	if root == "" {
		t.Skip("set COBBLESTONE to a checkout to test the real chapters")
	}
	emitBatch(t, filepath.Join(root, "apps", "*", "kernels"), "cobblestone")
}

func TestFormsAreShared(t *testing.T) {
	for _, demo := range probes(t) {
		want, listed := map[string][2]int{
			"uniforms": {5, 6},  // keep for two thread counts, idle, start and tick
			"rings":    {5, 11}, // stir, seed, swap, start and tick; one pass is a repeat
		}[demo.Name]
		d := document(t, demo)
		if got := [2]int{d.Count("shader-module"), d.Count("compute-pass")}; listed && got != want {
			t.Errorf("%s has %v modules and passes, want %v", demo.Name, got, want)
		}
	}
}

// demoOf returns a plan of one demo with buffers a and b, which it may add to.
func demoOf(keys, buffers string, passes ...string) string {
	return fmt.Sprintf("[[demo]]\nname = 'd'\n%s\npass = [\n%s]\n[demo.buffers]\na.words = 8\nb.words = 8\n%s", keys, strings.Join(passes, ""), buffers)
}

func stir(to string, frame int) string {
	return fmt.Sprintf("{ entry = 'Probe.stir', threads = 8, args = { from = 'a', to = '%s', frame = %d } },\n", to, frame)
}

func TestLayoutKey(t *testing.T) {
	for keys, want := range map[string]int{"": 0, "layout = 'auto'": 0, "layout = 'explicit'": 2} {
		program, demos := load(t, demoOf(keys, "", stir("b", 0)))
		documents, _ := emit(t, program, demos)
		if got := documents["d.demo.sjon"].Count("pipeline-layout"); got != want {
			t.Errorf("with %q there are %d layouts, want %d", keys, got, want)
		}
	}
}

func TestEachPassHasItsOwnUniforms(t *testing.T) {
	for _, demo := range probes(t) {
		d, readers := document(t, demo), map[any]int{}
		for name, f := range d {
			if f.Head == "bind-group" && !strings.HasPrefix(string(name), "start") && !strings.HasPrefix(string(name), "tick") {
				for _, entry := range f.Children {
					readers[entry.Keys["buffer"]]++
				}
			}
		}
		for buffer, n := range readers {
			if slices.Contains(d[buffer.(pnginetest.Symbol)].Keys["usage"].([]any), any(pnginetest.Symbol("uniform"))) && n != 1 {
				t.Errorf("%s: %d passes read %s", demo.Name, n, buffer)
			}
		}
	}
}

// The writer's count must cover the reader's, and waste little.
func TestLargestSeedLoads(t *testing.T) {
	program, demos := load(t, demoOf("", "s = { words = 65537, file = 'huge.bin' }", stir("s", 0)))
	seeded := demos.Demos[0].Buffers[2]
	words, document := seeded.Seed, pnginetest.Document(nil)
	sort.Search(1024, func(fewer int) bool {
		seeded.Words = len(words) - fewer
		seeded.Seed = words[:seeded.Words]
		documents, _ := emit(t, program, demos)
		if d := documents["d.demo.sjon"]; d != nil {
			document = d
		}
		return documents["d.demo.sjon"] != nil
	})
	if spare := 512<<10 - document.DataBytes(); spare < 0 || spare > 1024 {
		t.Errorf("the largest seed that is accepted leaves %d bytes", spare)
	}
}

func distinctPasses(n int) string {
	var passes []string
	for frame := range n {
		passes = append(passes, stir("b", frame))
	}
	return demoOf("", "", passes...)
}

func TestWhatPngineCannotHoldIsLeftOut(t *testing.T) {
	repeated := func(n int) string { return demoOf("", "", slices.Repeat([]string{stir("b", 0)}, n)...) }
	seeded := func(words int, file string, passes ...string) string {
		return demoOf("", fmt.Sprintf("s = { words = %d, file = '%s' }", words, file), append(passes, stir("s", 0))...)
	}
	const mirror = "{ entry = 'Probe.mirror', threads = 8, args = { out = 'a' } }, { entry = 'Probe.scatter', threads = 2, args = { dots = 'a', frame = 0 } },"
	for _, c := range []struct{ name, plan, why string }{
		{"32 passes", distinctPasses(28), ""},
		{"33 passes", distinctPasses(29), "it needs 33 different passes"},
		{"2048 steps", repeated(2048), ""},
		{"2049 steps", repeated(2049), "a frame takes 2049 steps"},
		{"a seed that fits", seeded(64900, "full.bin"), ""},
		{"a seed and shaders", seeded(64900, "full.bin", mirror), "its shaders, seeds and descriptors take"},
		{"a large seed", seeded(65537, "huge.bin"), "seeding s brings its data to 513 KiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			program, demos := load(t, c.plan+"\n"+strings.Replace(distinctPasses(1), "'d'", "'other'", 1))
			documents, warnings := emit(t, program, demos)
			_, written := documents["d.demo.sjon"]
			if written != (c.why == "") || documents["other.demo.sjon"] == nil || documents["Probe.sjon"] == nil {
				t.Errorf("%d documents, and that of the demo is written: %t", len(documents), written)
			}
			text := strings.Join(warnings, "\n")
			if warned := strings.HasPrefix(text, "plan.toml:") && strings.Contains(text, "warning: d.demo.sjon is left out: "+c.why); warned == written {
				t.Errorf("want %q, got the warnings\n%s", c.why, text)
			}
		})
	}
}
