package gallery

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func testEdits(_ *testing.T, b tab) {
	p := b.open("kernels", "ramp.html?engine=compare&frame=7")
	good := p.run("ramp", 7, 7)
	b.shows(good, bothEngines...)

	p.edit("Ramp.codex", "gid * gain", "gid * gian")
	for range 2 {
		b.await("#faults", "Ramp.codex:11:", strings.Contains)
		b.await("#faults", "let colour = tint (gid * gian", strings.Contains)
		b.shows(good, bothEngines...)
		b.do(chromedp.Reload())
	}

	p.edit("Ramp.codex", "gid * gian", "gid * gid * gain")
	b.shows(p.run("ramp", 7, 7), bothEngines...)
	b.await("#faults", "", equal)
}

func testSaveKeepsThePage(t *testing.T, b tab) {
	p := b.open("kernels", "ramp.html?frame=0")
	b.reaches(0)
	b.click("details:last-child summary")
	p.edit("Tint.codex", "66051", "777")
	b.await("details:last-child[open] pre", "level * 777", strings.Contains)
	b.expect(`document.activeElement.matches("details:last-child summary")`)

	b.fill("[name=gain]", "1")
	p.edit("codexgen.toml", "lift = 2.1", "lift = 9.5")
	b.expect(`document.querySelector("[name=lift]").value === "9.5"`)
	b.shows(p.run("ramp", 0, 0), "webgpu")
	b.press("7\r")
	b.shows(p.with("gain = 3", "gain = 17").run("ramp", 0, 0), "webgpu")

	must(t, os.Rename(filepath.Join(p.dir, "Ramp.codex"), filepath.Join(p.dir, "Slope.codex")))
	b.await("summary", "Slope.codex", strings.HasPrefix)
}

func testDemosComeAndGo(_ *testing.T, b tab) {
	p := b.open("kernels", "ramp.html?frame=3")
	b.shows(p.run("ramp", 3, 3), "webgpu")
	p.edit("codexgen.toml", `"drift"`, `"wander"`)
	b.await("a[rel=next]", "wander →", equal)
	b.expect(`document.querySelector("a[rel=next]").href.endsWith("/demos/wander.html")`)

	p.edit("codexgen.toml", `"ramp"`, `"slope"`)
	b.await(".lede", "There is no demo named ramp.", strings.HasPrefix)
	b.expect(`document.querySelector(".cards a").pathname === "/demos/slope.html"`)
	p.edit("codexgen.toml", `"slope"`, `"ramp"`)
	b.shows(p.run("ramp", 3, 3), "webgpu")

	const first = "[[demo]]"
	const added = first + `
name = "added"
buffers.out.words = 4
pass = [{ entry = "Ramp.paint", threads = 4, args = { out = "out", gain = 1, frame = 0, lift = 0.0, invert = false } }]
` + first
	p.edit("codexgen.toml", first, added)
	b.await("a[rel=prev]", "← added", equal)
	b.click("a.brand")
	b.await(".cards h2", "added", equal)
	p.edit("codexgen.toml", added, first)
	b.await(".cards h2", "ramp", equal)
}

func testServerStops(t *testing.T, b tab) {
	p := newProject(t)
	address, stop := serveOn(t, p.config(), "0")
	b.do(chromedp.Navigate(address + "demos/ramp.html?frame=3"))
	b.shows(p.run("ramp", 3, 3), "webgpu")
	stop()
	b.await("#faults", "The server does not answer.", strings.HasPrefix)
	b.choose("wasm")
	b.poll("location.search", "engine=wasm", strings.Contains)
	b.await("#faults", "The server does not answer.", strings.HasPrefix)

	// A server that starts with a fault has no demo to give.
	p.edit("Ramp.codex", "gid * gain", "gid * gian")
	parsed, err := url.Parse(address)
	must(t, err)
	_, stop = serveOn(t, p.config(), parsed.Port())
	b.await(".lede", "ramp will appear here once the sources are mended.", equal)
	b.await("#faults", "Ramp.codex:11:", strings.Contains)
	p.edit("Ramp.codex", "gid * gian", "gid * gain")
	b.shows(p.run("ramp", 3, 3), "wasm")

	b.do(chromedp.Navigate(address))
	stop()
	b.await("#faults", "The server does not answer.", strings.HasPrefix)
}

func testNoGoCommand(t *testing.T, b tab) {
	t.Setenv("PATH", t.TempDir())
	p := b.open("kernels", "ramp.html?engine=compare&frame=3")
	b.await("#faults", "wasm and thumbnails need the go command", strings.Contains)
	b.shows(p.run("ramp", 3, 3), "webgpu")

	b.click("a.brand")
	b.await(".thumbnail", "No thumbnail", equal)
	b.await("#faults", "wasm and thumbnails need the go command", strings.Contains)
}
