package main

import (
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"codexgen": main}) }

// TestScripts runs each testdata/*.txtar in a folder that holds a copy of testdata/kernels.
func TestScripts(t *testing.T) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("LocalAppData", filepath.Join(env.WorkDir, ".home"))
			return os.CopyFS(filepath.Join(env.WorkDir, "kernels"), os.DirFS("testdata/kernels"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "pixels": pixels},
	})
}

// exits CODE ARG... runs codexgen and demands that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("codexgen", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// pixels FILE prints the colours of a PNG, a row to a line.
func pixels(ts *testscript.TestScript, _ bool, args []string) {
	picture, err := png.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	for y := range picture.Bounds().Dy() {
		var row []string
		for x := range picture.Bounds().Dx() {
			r, g, b, a := picture.At(x, y).RGBA()
			row = append(row, fmt.Sprintf("%02x%02x%02x%02x", r>>8, g>>8, b>>8, a>>8))
		}
		_, err := fmt.Fprintln(ts.Stdout(), strings.Join(row, " "))
		ts.Check(err)
	}
}
