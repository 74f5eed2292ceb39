package cpu

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite what each case wants")

// A step is the text after a pass, or that of a schedule.
type step struct {
	text    string
	changed bool
}

// stepsOf names each step by "common", "scalar" or "vector" and then its pass, or "schedule".
func stepsOf(t *testing.T, entry *ir.Entry) map[string]step {
	steps, stage, last := map[string]step{}, "common", ""
	k, err := opt.Optimise(entry, &opt.Watcher{After: func(pass string, k opt.Kernel) {
		if err := k.Check(k.Device); err != nil {
			t.Fatalf("after %s %s: %v", stage, pass, err)
		}
		text := graph.Print(k.Device)
		steps[stage+" "+pass], last = step{text, text != last}, text
	}})
	testenv.Must(t, err)
	common := last
	for style, name := range []string{opt.Scalar: "scalar", opt.Vector: "vector"} {
		stage, last = name, common
		p := schedule.New(k.For(opt.Style(style)), opt.Style(style))
		testenv.Must(t, p.Check())
		steps[name+" schedule"] = step{p.String(), true}
	}
	return steps
}

// Each archive holds a chapter, and then what some steps make of its last entry, under their
// names. To add one, write the chapter and the headings, and run the test with -update.
func TestPasses(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	testenv.Must(t, err)
	names, shown := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		testenv.Must(t, err)
		steps := stepsOf(t, irtest.Entry(t, archive.Files[0].Data))
		for name := range steps {
			names[name] = true
		}
		for i, want := range archive.Files[1:] {
			switch got := steps[want.Name]; {
			case !got.changed:
				t.Errorf("%s: %s does nothing", path, want.Name)
			case *update:
				archive.Files[1+i].Data = []byte(got.text)
			case got.text != string(want.Data):
				t.Errorf("%s: %s gives\n%s\nwant\n%s", path, want.Name, got.text, want.Data)
			}
			shown[want.Name] = true
		}
		if *update {
			testenv.Must(t, os.WriteFile(path, txtar.Format(archive), 0o666))
		}
	}
	for name := range names {
		if !shown[name] {
			t.Errorf("no case in testdata shows %s", name)
		}
	}
	if len(shown) == 0 {
		t.Error("there are no cases")
	}
}
