package gallery

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/browsertest"
)

// TestInBrowser shares one browser among the tests that leave it sound.
func TestInBrowser(t *testing.T) {
	browser := browsertest.Open(t, chromedp.WindowSize(1000, 700))
	tab{t, browser}.do(chromedp.Navigate("about:blank"))
	for _, c := range []struct {
		name string
		test func(*testing.T, tab)
	}{
		{"pixels", testPixels},
		{"simulation", testSimulation},
		{"no picture", testNoPicture},
		{"sources", testSources},
		{"compare", testCompare},
		{"numbers", testNumbers},
		{"typing", testTyping},
		{"frame box", testFrameBox},
		{"keys", testKeys},
		{"long replay", testLongReplay},
		{"reset", testReset},
		{"edits", testEdits},
		{"save keeps the page", testSaveKeepsThePage},
		{"demos come and go", testDemosComeAndGo},
		{"server stops", testServerStops},
		{"no go command", testNoGoCommand},
		{"failed frame", testFailedFrame},
		{"endless wasm", testEndlessWasm},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := tab{t, browser}
			defer b.do(chromedp.Navigate("about:blank")) // which ends the page's workers
			c.test(t, b)
		})
	}
}

// open serves a copy of a folder of testdata, and goes to a demo's page.
func (b tab) open(folder, page string) project {
	p := copyProject(b.t, "testdata/"+folder)
	b.do(chromedp.Navigate(serve(b.t, p.whole()) + "demos/" + page))
	return p
}

func testPixels(_ *testing.T, b tab) {
	const commands = `document.querySelector("#commands").innerText`
	p := b.open("kernels", "ramp.html?engine=compare&frame=7")
	b.shows(p.run("ramp", 7, 7), bothEngines...)
	b.await("#verdict strong", "Identical", equal)
	b.await("#range", "Frame 7, from fresh buffers.", equal)
	b.poll(commands, "WebGPU: run -frames 7:7 -on chrome\nGo wasm: run -frames 7:7", equal)
	b.enter("#frame", "1000000")
	b.shows(p.run("ramp", 1000000, 1000000), bothEngines...)

	const place = `String(document.querySelector("#reset").offsetTop)`
	before := evaluate[string](b, place)
	b.enter("[name=gain]", "0xFFFF00FF")
	b.enter("[name=lift]", "40.5")
	b.click("[name=invert]")
	twin := p.with(`gain = 3, frame = "frame", lift = 2.1, invert = false`, `gain = 0xFFFF00FF, frame = "frame", lift = 40.5, invert = true`)
	b.shows(twin.run("ramp", 1000000, 1000000), bothEngines...)
	b.await("#range", "Frame 1000000, from fresh buffers, with edited uniforms.", equal)
	b.poll(commands, "", equal)
	b.poll(place, before, equal)
	b.click("#reset")
	b.shows(p.run("ramp", 1000000, 1000000), bothEngines...)

	b.choose("webgpu")
	b.poll(commands, "WebGPU: run -frames 1000000:1000000 -on chrome", equal)
	b.poll("location.search", "?engine=webgpu&frame=1000000", equal)
}

func testSimulation(_ *testing.T, b tab) {
	p := b.open("kernels", "drift.html?engine=compare&frame=5")
	b.shows(p.run("drift", 0, 5), bothEngines...)
	b.click("#step")
	b.shows(p.run("drift", 0, 6), bothEngines...)
	b.enter("#frame", "2")
	b.shows(p.run("drift", 0, 2), bothEngines...)
	b.click("#play")
	b.moves()
}

func testNoPicture(_ *testing.T, b tab) {
	p := b.open("kernels", "unseen.html?frame=3")
	b.shows(p.run("unseen", 3, 3), "webgpu")
}

func testSources(t *testing.T, b tab) {
	b.open("kernels", "ramp.html?frame=0")
	b.reaches(0)
	b.await("#listings", `<img src="x" id="injected"> & </script>`, strings.Contains)
	b.await("#listings", "Tint.codex", strings.Contains)
	if evaluate[bool](b, `document.querySelector("#injected") !== null`) {
		t.Error("a chapter's prose became markup")
	}
	for id, want := range map[string]string{
		"#tab-wgsl": "fn paint_main(", "#tab-go": "package kernels", "#tab-js": "ramp.demo.js", "#tab-sjon": "(compute-pipeline",
	} {
		b.click(id)
		b.await("#listings", want, strings.Contains)
	}
}

func testCompare(t *testing.T, b tab) {
	b.open("trouble", "race.html?engine=compare&frame=0")
	if verdict := b.await("#verdict", "run codexgen vet", strings.Contains); strings.Contains(verdict, "close") {
		t.Errorf("a race among integers is put down to Reals: %s", verdict)
	}
	b.await("#key", "same1 or 2 levels3 to 15more", equal)
	// Go counts to 64 in the last pixel, and no GPU gets near that.
	b.poll(`"rgb(" + document.querySelector("#difference canvas").getContext("2d").getImageData(7, 7, 1, 1).data.slice(0, 3) + ")"`,
		evaluate[string](b, `document.querySelector("#key :last-child").style.getPropertyValue("--colour")`), equal)

	b.open("trouble", "real-race.html?engine=compare&frame=0")
	b.await("#verdict", "close but not exact", strings.Contains)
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
