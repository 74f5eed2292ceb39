package main

import (
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"codexgen": main}) }

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// TestFileScripts holds every command to one rule: it removes and overwrites only its own files, and none that is still wanted.
func TestFileScripts(t *testing.T) { runScripts(t, "testdata/files") }

func TestWebGPUScripts(t *testing.T) {
	runScripts(t, "testdata/webgpu",
		"CODEXGEN_CHROME="+webgputest.Path(t, webgpu.Chrome), "CODEXGEN_DENO="+webgputest.Path(t, webgpu.Deno),
		"VK_ICD_FILENAMES="+os.Getenv("VK_ICD_FILENAMES"))
}

// runScripts runs each dir/*.txtar in a folder that holds a copy of testdata/kernels.
func runScripts(t *testing.T, dir string, settings ...string) {
	goCache := testenv.GoEnv(t, "GOCACHE")
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, settings...)
			env.Setenv("GOCACHE", goCache)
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

// pixels FILE prints the colours of a PNG, or of each frame of a GIF, a row to a line.
func pixels(ts *testscript.TestScript, _ bool, args []string) {
	file := strings.NewReader(ts.ReadFile(args[0]))
	if filepath.Ext(args[0]) != ".gif" {
		picture, err := png.Decode(file)
		ts.Check(err)
		printPixels(ts, picture)
		return
	}
	animation, err := gif.DecodeAll(file)
	ts.Check(err)
	for _, frame := range animation.Image {
		printPixels(ts, frame)
	}
}

func printPixels(ts *testscript.TestScript, picture image.Image) {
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
