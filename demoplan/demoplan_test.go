package demoplan_test

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

func kit(t *testing.T) *lower.Program {
	t.Helper()
	checked, err := codex.Load("testdata/Kit.codex")
	if err != nil {
		t.Fatal(err)
	}
	program, err := lower.Lower(checked)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// asSaved holds the ways in which an editor may save one text.
var asSaved = map[string]func(string) string{
	"plain":    func(text string) string { return text },
	"BOM-CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
}

func TestFaults(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/faults.txtar")
	if err != nil {
		t.Fatal(err)
	}
	program, files := kit(t), fstest.MapFS{}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
		if path.Ext(file.Name) != ".toml" {
			continue
		}
		for form, save := range asSaved {
			t.Run(file.Name+"/"+form, func(t *testing.T) {
				files[file.Name].Data = []byte(save(string(file.Data)))
				_, err := demoplan.Load(file.Name, program, demoplan.Options{FS: files})
				compareFaults(t, err, markedFaults(file))
			})
		}
	}
}

// markedFaults returns the text of each #^ comment by the place that it points at.
func markedFaults(file txtar.File) map[string]string {
	marks, marked := map[string]string{}, 0
	for i, line := range strings.Split(string(file.Data), "\n") {
		if indent, text, ok := strings.Cut(line, "#^ "); ok {
			marks[fmt.Sprintf("%s:%d:%d", file.Name, marked, len(indent)+2)] = text
		} else {
			marked = i + 1
		}
	}
	return marks
}

func compareFaults(t *testing.T, err error, marks map[string]string) {
	var faults diag.List
	faults.Add(err)
	for _, fault := range faults {
		if text, ok := marks[fault.Pos.String()]; !ok || !strings.Contains(fault.Message+"\n"+fault.Fix, text) {
			t.Errorf("unexpected: %v", fault)
		}
		delete(marks, fault.Pos.String())
	}
	for place, text := range marks {
		t.Errorf("missing: %s: %s", place, text)
	}
}

const wholePlan = `
[[demo]]
name = "kit"
first = 1
period = 200
swap = [["b", "a"]]
show = { pixels = "b", size = [2, 1] }

[demo.buffers]
b = { words = 2 }
a = { words = 2, file = "seeds/a.bin" }

[[demo.pass]]
entry = "Kit.tile"
once = true
threads = [8, 4]
workgroup = [2, 2]
args = { out = "a" }

[[demo.pass]]
entry = "Kit.copy"
threads = 5_000_000
args = { src = "a", dst = "b" }

[[demo.pass]]
entry = "Kit.tune"
threads = 2
args = { on = true, gain = 1_000.1, mask = 0xFFFFFFFF, frame = "frame", out = "b" }
`

func TestWholePlan(t *testing.T) {
	for form, save := range asSaved {
		t.Run(form, func(t *testing.T) {
			loaded, err := demoplan.Load("in/plan.toml", kit(t), demoplan.Options{FS: fstest.MapFS{
				"in/plan.toml":   {Data: []byte(save(wholePlan))},
				"in/seeds/a.bin": {Data: []byte{1, 2, 0, 0, 255, 255, 255, 255}},
			}})
			if err != nil {
				t.Fatal(err)
			}
			demo := loaded.Demos[0]
			b, a := demo.Buffers[0], demo.Buffers[1]
			tile, copying, tune := demo.Passes[0], demo.Passes[1], demo.Passes[2]
			for _, c := range []struct {
				what      string
				got, want any
			}{
				{"seeds", [][]int32{b.Seed, a.Seed}, [][]int32{nil, {513, -1}}},
				{"swaps", demo.Swaps, [][2]*plan.Buffer{{b, a}}},
				{"show", *demo.Show, plan.Show{Buffer: b, Width: 2, Height: 1}},
				{"frame 203", demo.FrameUniform(203), int32(4)},
				{"once", []bool{tile.Once, copying.Once}, []bool{true, false}},
				{"axes", [][3]int{tile.Threads, tile.Workgroup}, [][3]int{{8, 4, 1}, {2, 2, 1}}},
				{"one axis", [][3]int{copying.Threads, copying.Workgroup}, [][3]int{{5e6, 1, 1}, {64, 1, 1}}},
				{"binding order", copying.Buffers, []*plan.Buffer{b, a}},
				{"uniforms", tune.Uniforms, []plan.Uniform{{Frame: true}, {Value: ir.I32.Int(-1)}, {Value: ir.FromF32(1000.1)}, {Value: ir.FromBool(true)}}},
			} {
				if !reflect.DeepEqual(c.got, c.want) {
					t.Errorf("%s: got %v, want %v", c.what, c.got, c.want)
				}
			}
		})
	}
}

func TestAbsentChapter(t *testing.T) {
	const other = "[[demo]]\nname = 'other'\npass = [{ entry = 'Other.step', threads = 1 }]\n"
	loaded, err := demoplan.Load("plan.toml", kit(t), demoplan.Options{
		FS:     fstest.MapFS{"plan.toml": {Data: []byte(other + wholePlan)}, "seeds/a.bin": {Data: make([]byte, 8)}},
		Absent: func(chapter string) bool { return chapter == "Other" },
	})
	if err != nil {
		t.Fatal(err)
	}
	if demos := loaded.Demos; len(demos) != 1 || demos[0].Name != "kit" {
		t.Errorf("got %d demos, want only kit", len(demos))
	}
}

func TestLongPlan(t *testing.T) {
	files := fstest.MapFS{"plan.toml": {Data: slices.Repeat([]byte("#\n"), 1<<20)}}
	_, err := demoplan.Load("plan.toml", kit(t), demoplan.Options{FS: files})
	if want := "plan.toml: a plan may be at most 1 MB"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
