package gallery

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/browsertest"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/starter"
)

const benchFrame = 30

// measure plays a frame over and over in a page, for a second and at least eight times, so that the
// browser has optimised it. It gives the best time of the passes, and what Go allocates to compute and hand over a frame.
const measure = `(async (name, frame) => {
	const { openWasm } = await import("/assets/wasm.js");
	const demo = await (await fetch("/data/" + name + ".json")).json();
	const player = await (await openWasm(demo.program)).load(demo);
	player.reset();
	player.step(frame);
	const [began, before] = [performance.now(), goDemo.allocated()];
	let [ms, runs] = [Infinity, 0];
	for (; runs < 8 || performance.now() - began < 1000; runs++) {
		const start = performance.now();
		player.step(frame);
		ms = Math.min(ms, performance.now() - start);
		player.read(demo.show.buffer);
	}
	return { ms, bytes: (goDemo.allocated() - before) / runs };
})(%q, %d)`

// BenchmarkWasm times a frame of each demo of the gallery as wasm in Chrome, and as scalar Go on one core.
func BenchmarkWasm(b *testing.B) {
	config := Config{Patterns: []string{"../../../../testdata/gallery"}, Report: func(err error) { b.Log(err) }}
	_, exhibits, err := config.load()
	must(b, err)
	scalar, err := runner.Open(b.Context(), "scalar", demosOf(exhibits), runner.Options{Workers: 1})
	must(b, err)
	url, browser := serve(b, config), browsertest.Open(b)
	for _, e := range exhibits {
		b.Run(e.Name, func(b *testing.B) {
			page := tab{b, browser}
			page.do(chromedp.Navigate(url + "assets/icon.svg"))
			for b.Loop() {
				wasm := evaluate[struct {
					MS    float64 `json:"ms"`
					Bytes float64 `json:"bytes"`
				}](page, measure, e.Name, benchFrame)
				native, err := scalar.Time(b.Context(), runner.NewJob(e.demo, runner.Frames{First: benchFrame, Last: benchFrame}))
				must(b, err)
				nativeMS := native.Seconds() * 1000
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(wasm.MS, "wasm-ms")
				b.ReportMetric(nativeMS, "scalar-ms")
				b.ReportMetric(wasm.MS/nativeMS, "wasm/scalar")
				b.ReportMetric(wasm.Bytes, "wasm-B/frame")
			}
		})
	}
}

// BenchmarkReload times the way from saving the starter's chapter to the new picture, on each engine.
func BenchmarkReload(b *testing.B) {
	browser := browsertest.Open(b)
	tab{b, browser}.do(chromedp.Navigate("about:blank"))
	for _, engine := range bothEngines {
		b.Run(engine, func(b *testing.B) {
			p, page := project{b, filepath.Join(b.TempDir(), "kernels")}, tab{b, browser}
			_, err := starter.Write(p.dir)
			must(b, err)
			url := serve(b, Config{Patterns: []string{p.dir}, Report: func(err error) { b.Log(err) }})
			page.do(chromedp.Navigate(url + "demos/rings.html?frame=0&engine=" + engine))
			checksum := ""
			awaitPicture := func() {
				page.await("#"+engine+"-reading:not([aria-busy]) td:last-child", "another checksum", func(text, _ string) bool {
					changed := text != "" && text != checksum
					checksum = cmp.Or(text, checksum)
					return changed
				})
			}
			awaitPicture()
			for b.Loop() {
				// No earlier run has had this text, so the Go build cache cannot hold the program.
				p.edit("Rings.codex", "spacing : Real = ", fmt.Sprintf("spacing : Real = %.6f + ", 1+rand.Float64()))
				awaitPicture()
			}
		})
	}
}
