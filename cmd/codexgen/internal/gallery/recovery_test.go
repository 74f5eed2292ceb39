package gallery

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/browsertest"
)

func (b tab) stalls(engine string) {
	b.t.Helper()
	b.await("#wait", "Frame 0 is taking long on "+engine+", and its kernel may never end.", strings.HasPrefix)
}

func testFailedFrame(_ *testing.T, b tab) {
	p := b.open("trouble", "poke.html?engine=wasm")
	b.moves()
	b.enter("[name=address]", "1000000")
	b.await("#faults", "shared memory", strings.Contains)
	b.await("#play", "Play", equal)
	b.click("#reset")
	b.await("#faults", "", equal)
	b.moves()
	b.shows(p.run("poke", 0, 0), "wasm")
}

func testEndlessWasm(_ *testing.T, b tab) {
	p := b.open("trouble", "spin.html?engine=wasm&frame=0")
	b.shows(p.run("spin", 0, 0), "wasm")
	b.enter("[name=stride]", "8")
	b.stalls("Go wasm")
	b.click("#reset")
	b.shows(p.run("spin", 0, 0), "wasm")
	b.await("#wait", "", equal)

	p.edit("Trouble.codex", "walk 0 stride", "walk 1 stride")
	b.stalls("Go wasm")
	p.edit("Trouble.codex", "walk 1 stride", "walk 4 stride")
	b.shows(p.run("spin", 0, 0), "wasm")
	b.await("#wait", "", equal)
}

// resetGPU does what a driver or Chrome's watchdog does about a kernel that never ends.
func (b tab) resetGPU() {
	b.t.Helper()
	_, err := chromedp.CallBrowser(b.ctx, browser.CrashGPUProcess, cdp.Empty{})
	must(b.t, err)
}

// TestEndlessOnWebGPU has a browser of its own, whose end also ends the kernels.
func TestEndlessOnWebGPU(t *testing.T) {
	// Chrome would otherwise shut the page out after a few resets.
	b := tab{t, browsertest.Open(t, chromedp.WindowSize(1000, 700),
		chromedp.Flag("disable-domain-blocking-for-3d-apis", true), chromedp.Flag("disable-gpu-process-crash-limit", true))}
	p := b.open("trouble", "spin.html?frame=0")
	good := p.run("spin", 0, 0)
	b.shows(good, "webgpu")

	t.Log("A device that is lost through no fault of the kernel is replaced.")
	b.resetGPU()
	b.click("#step")
	b.await("#notice", "with a new device", strings.Contains)
	b.reaches(1)
	b.enter("#frame", "0")
	b.reaches(0)

	t.Log("One that is lost in an endless kernel is replaced once that is mended.")
	p.edit("Trouble.codex", "walk 0 stride", "walk 1 stride")
	b.stalls("WebGPU")
	b.resetGPU()
	b.await("#faults", "At frame 0, the WebGPU device was lost", strings.HasPrefix)
	p.edit("Trouble.codex", "walk 1 stride", "walk 0 stride")
	b.shows(good, "webgpu")
	b.await("#faults", "", equal)

	t.Log("While every thread of the driver is caught, wasm stands in.")
	p.edit("codexgen.toml", `1, args = { out = "out", stride = 4`, `4096, args = { out = "out", stride = 20`)
	good = p.run("spin", 0, 0)
	b.choose("compare") // so that the wasm is built while there is a core to build it on
	b.shows(good, bothEngines...)
	b.choose("webgpu")
	b.enter("[name=stride]", "8")
	b.stalls("WebGPU")
	b.click("#reset")
	b.shows(good, "wasm")
	b.await("#notice", "WebGPU is still busy with an earlier kernel", strings.HasPrefix)
	b.click("#step")
	b.reaches(1)
	b.resetGPU()
	b.shows(good, "webgpu")
}
