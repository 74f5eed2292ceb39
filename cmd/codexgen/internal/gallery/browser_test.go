package gallery

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/browsertest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
)

// A tab is a page in a headless Chrome.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

// await waits until the element's text passes the test.
func (b tab) await(selector, want string, test func(text, want string) bool) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		text := evaluate[string](b, `document.querySelector(%q)?.textContent ?? ""`, selector)
		if test(text, want) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s holds %q, want %q. The page reads:\n%s", selector, text, want, evaluate[string](b, "document.body.innerText"))
		}
	}
}

func equal(a, b string) bool { return a == b }

func (b tab) click(selector string) {
	b.t.Helper()
	evaluate[bool](b, `document.querySelector(%q).click(), true`, selector)
}

// enter fills in an input as typing and leaving it would.
func (b tab) enter(selector, value string) {
	b.t.Helper()
	evaluate[bool](b, `{
		const input = document.querySelector(%q);
		input.value = %q;
		["input", "change"].every((type) => input.dispatchEvent(new Event(type)));
	}`, selector, value)
}

// shows waits for each engine to have the checksum that run prints for the job, and checks its picture.
func (b tab) shows(job runner.Job, engines ...string) {
	b.t.Helper()
	for _, engine := range engines {
		b.await("#"+engine+"-reading:not([aria-busy]) td:last-child", job.Checksums(), equal)
		show := job.Demo.Show
		if show == nil {
			continue
		}
		got := evaluate[string](b, `btoa(String.fromCharCode(
			...document.querySelector("#%s canvas").getContext("2d").getImageData(0, 0, %d, %d).data))`, engine, show.Width, show.Height)
		if got != base64.StdEncoding.EncodeToString(raster.Draw(show, job.Buffers[show.Buffer]).Pix) {
			b.t.Errorf("%s on %s has the right checksum, but not the picture that run draws", job.Demo.Name, engine)
		}
	}
}

// run plays a demo as the run command does.
func (p project) run(name string, first, last int) runner.Job {
	p.t.Helper()
	batch, err := workspace.Load([]string{p.dir}, "")
	must(p.t, err)
	demo := batch.Demos[slices.IndexFunc(batch.Demos, func(d *plan.Demo) bool { return d.Name == name })]
	backend, err := runner.Open(p.t.Context(), runner.Eval, batch.Demos, runner.Options{})
	must(p.t, err)
	job := runner.NewJob(demo, runner.Frames{First: first, Last: last})
	must(p.t, backend.Play(p.t.Context(), job))
	return job
}

var bothEngines = []string{"webgpu", "wasm"}

func TestInBrowser(t *testing.T) {
	browser := browsertest.Open(t)
	tab{t, browser}.do(chromedp.Navigate("about:blank"))
	open := func(t *testing.T, page string) (project, tab) {
		p, b := newProject(t), tab{t, browser}
		b.do(chromedp.Navigate(serve(t, p.config()) + "demos/" + page))
		return p, b
	}

	t.Run("pixels", func(t *testing.T) {
		p, b := open(t, "ramp.html?engine=compare&frame=7")
		b.shows(p.run("ramp", 7, 7), bothEngines...)
		b.await("#verdict strong", "Identical", equal)
		b.enter("#frame", "1000000")
		b.shows(p.run("ramp", 1000000, 1000000), bothEngines...)

		b.enter("[name=gain]", "-5")
		b.enter("[name=lift]", "40.5")
		b.click("[name=invert]")
		twin := newProject(t)
		twin.edit("codexgen.toml", `gain = 3, frame = "frame", lift = 2.1, invert = false`, `gain = -5, frame = "frame", lift = 40.5, invert = true`)
		b.shows(twin.run("ramp", 1000000, 1000000), bothEngines...)
		b.click("[type=reset]")
		b.shows(p.run("ramp", 1000000, 1000000), bothEngines...)
	})

	t.Run("simulation", func(t *testing.T) {
		p, b := open(t, "drift.html?engine=compare&frame=5")
		b.shows(p.run("drift", 0, 5), bothEngines...)
		b.click("#step")
		b.shows(p.run("drift", 0, 6), bothEngines...)
		b.enter("#frame", "2")
		b.shows(p.run("drift", 0, 2), bothEngines...)
		b.click("#play")
		b.await("#range", "Frames 0 to 2,", func(text, paused string) bool { return !strings.HasPrefix(text, paused) })
	})

	t.Run("no picture", func(t *testing.T) {
		p, b := open(t, "unseen.html?frame=3")
		b.shows(p.run("unseen", 3, 3), "webgpu")
	})

	t.Run("sources", func(t *testing.T) {
		_, b := open(t, "ramp.html?frame=0")
		b.await("#listings", `<img src="x" id="injected"> & </script>`, strings.Contains)
		b.await("#listings", "Tint.codex", strings.Contains)
		if evaluate[bool](b, `document.querySelector("#injected") !== null`) {
			t.Error("a chapter's prose became markup")
		}
		for id, want := range map[string]string{"#tab-wgsl": "fn paint_main(", "#tab-go": "package kernels", "#tab-sjon": "(compute-pipeline"} {
			b.click(id)
			b.await("#listings", want, strings.Contains)
		}
	})

	t.Run("edits", func(t *testing.T) {
		p, b := open(t, "ramp.html?engine=compare&frame=7")
		good := p.run("ramp", 7, 7)
		b.shows(good, bothEngines...)

		p.edit("Ramp.codex", "gid * gain", "gid * gian")
		b.await("#faults", "Ramp.codex:11:", strings.Contains)
		b.await("#faults", "let colour = tint (gid * gian", strings.Contains)
		b.shows(good, bothEngines...)

		p.edit("Ramp.codex", "gid * gian", "gid * gid * gain")
		b.shows(p.run("ramp", 7, 7), bothEngines...)
		b.await("#faults", "", equal)
	})
}

func TestExportPlaysWithoutWebGPU(t *testing.T) {
	// Plain http under any name but localhost is not a secure context, and so has no WebGPU.
	b := tab{t, browsertest.Open(t, chromedp.Flag("host-resolver-rules", "MAP gallery.test 127.0.0.1, MAP * ~NOTFOUND"))}
	p, dir := newProject(t), t.TempDir()
	must(t, Export(t.Context(), p.config(), dir))
	server := httptest.NewServer(http.StripPrefix("/some/where", http.FileServer(http.Dir(dir))))
	defer server.Close()
	url := strings.Replace(server.URL, "127.0.0.1", "gallery.test", 1) + "/some/where/"

	b.do(chromedp.Navigate(url))
	if width := evaluate[int](b, `{ const img = document.querySelector(".cards img"); img.decode().then(() => img.naturalWidth) }`); width != 16 {
		t.Errorf("the first thumbnail is %d wide, want 16", width)
	}
	b.do(chromedp.Navigate(evaluate[string](b, `document.querySelector(".cards a").href`) + "?frame=7"))
	b.shows(p.run("ramp", 7, 7), "wasm")
	b.await("#notice", "so this is Go on WebAssembly", strings.Contains)
	b.do(chromedp.Navigate(url + "demos/drift.html?engine=webgpu&frame=5"))
	b.shows(p.run("drift", 0, 5), "wasm")
}
