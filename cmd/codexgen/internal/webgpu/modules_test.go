package webgpu_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/raster"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func load(t *testing.T) *workspace.Batch {
	batch, err := workspace.Load([]string{"testdata"}, "")
	testenv.Must(t, err)
	return batch
}

// checks returns the modules of testdata, the script that checks them, and the pictures that it wants.
func checks(t *testing.T) map[string][]byte {
	batch := load(t)
	files, err := emitwgsl.EmitJS(batch.ForEmitters())
	testenv.Must(t, err)
	files["checks.js"], err = os.ReadFile("testdata/checks.mjs")
	testenv.Must(t, err)
	evaluator, err := runner.Open(t.Context(), runner.Eval, batch.Demos, runner.Options{})
	testenv.Must(t, err)
	for _, demo := range batch.Demos {
		if show := demo.Show; show != nil {
			job := runner.NewJob(demo, runner.Frames{})
			testenv.Must(t, evaluator.Play(t.Context(), job))
			files[demo.Name+".rgba"] = raster.Draw(show, job.Buffers[show.Buffer]).Pix
		}
	}
	return files
}

func TestModules(t *testing.T) {
	webgputest.Each(t, func(t *testing.T, runtime string) {
		session, err := webgpu.Start(t.Context(), runtime)
		testenv.Must(t, err)
		defer session.Close()
		results, err := session.Load(t.Context(), session.Publish("checks.js", checks(t)))
		if err != nil || len(results) == 0 {
			t.Fatalf("no check ran: %v", err)
		}
		for _, result := range results {
			name, failure, _ := strings.Cut(result, "\n")
			t.Run(name, func(t *testing.T) {
				if failure != "" {
					t.Error(failure)
				}
			})
		}
		t.Run("faults", func(t *testing.T) { testFaults(t, session, runtime) })
	})
}

func TestDeclarations(t *testing.T) { webgputest.CheckTypes(t, checks(t)) }

// Deno has types of its own, which lack the page's, and reads a seed from the disk.
func TestDenoProgramIsWellTypedAndEnds(t *testing.T) {
	files := checks(t)
	files["main.ts"] = []byte(`
		import { CountDemo } from "./count.demo.js";
		import "./sprites.demo.js";
		const demo: CountDemo = await CountDemo.create();
		console.log((await demo.read("lastSum")).join());
		// @ts-expect-error
		demo.frame = "1";`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	deno := exec.CommandContext(ctx, webgputest.Path(t, webgpu.Deno), "run", "--quiet", "--check", "--unstable-webgpu", "--allow-read", "main.ts")
	deno.Dir = webgputest.Folder(t, files)
	deno.Env = append(deno.Environ(), "DENO_DIR="+t.TempDir(), "DENO_NO_UPDATE_CHECK=1")
	if output, err := deno.CombinedOutput(); err != nil || !strings.Contains(string(output), "1,2,3,-1\n") {
		t.Errorf("got %v and\n%s\nwant the seed", err, output)
	}
}

// testFaults spoils a demo in several ways. It leaves the session with no device.
func testFaults(t *testing.T, session *webgpu.Session, runtime string) {
	count := load(t).Demos[0]
	loadWith := func(file, old, added string) ([]string, error) {
		main, files, err := webgpu.Modules(count)
		testenv.Must(t, err)
		files[file] = []byte(strings.Replace(string(files[file]), old, added+old, 1))
		return session.Load(t.Context(), session.Publish(main, files))
	}
	want := func(err error, words string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
	_, err := loadWith("Ramp.js", "\nfn ", "const a = nowhere;")
	want(err, "nowhere")
	warnings, err := loadWith("Ramp.js", "\nfn ", "fn f() { return; let a = 1; }")
	if runtime == webgpu.Chrome && (len(warnings) != 1 || !strings.HasPrefix(warnings[0], "Ramp.wgsl:2:")) { // naga has no warnings
		t.Errorf("got %q and %v, want a warning of unreachable code", warnings, err)
	}
	_, err = loadWith("count.demo.lastSum_seed.bin", "", "more")
	want(err, "lastSum_seed.bin has 20 bytes, not 16")
	_, err = loadWith("count.demo.js", "count.demo.lastSum_seed.bin", "no-")
	want(err, "lastSum_seed.bin did not load: status 404")

	_, err = loadWith("count.demo.js", "export default",
		"const { step } = CountDemo.prototype; CountDemo.prototype.step = function () { step.call(this); this.device.destroy(); };\n")
	testenv.Must(t, err)
	_, err = session.Play(t.Context(), 0)
	want(err, "the WebGPU device was lost")
}
