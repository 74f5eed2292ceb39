package gallery

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
)

// testNumbers holds the page's readers to the plan's: they take the same texts, as the same numbers.
func testNumbers(t *testing.T, b tab) {
	p := newProject(t)
	b.do(chromedp.Navigate(serve(t, p.config()) + "assets/icon.svg"))
	for i, uniform := range []struct{ name, value, reader string }{{"gain", "3", "readInteger"}, {"lift", "2.1", "readReal"}} {
		for text := range strings.FieldsSeq(`0 -5 +7 1_000 0xFFFF00FF 0xdead_beef 0o17 0b101 -2147483648 -2147483649 4294967295 4294967296
			99999999999 1.5 -0.1 1e3 1E-3 3.4e38 1e39 -1e39 1e-60 0x -0x1 1__0 1_ 1e 1.2.3 inf nan Infinity twelve`) {
			var got, want string
			if batch, err := workspace.Load([]string{p.with(uniform.name+" = "+uniform.value, uniform.name+" = "+text).dir}, ""); err == nil {
				want = fmt.Sprint(settingsOf(batch.Demos[0])[i].Value)
			}
			value := evaluate[any](b, `import("/assets/numbers.js").then((numbers) => numbers.%s(%q))`, uniform.reader, text)
			if number, taken := value.(float64); taken {
				got = fmt.Sprint(number)
			}
			if got != want {
				t.Errorf("%s(%q) gives %v, but a plan gives %q", uniform.reader, text, value, want)
			}
		}
	}
}

func testTyping(_ *testing.T, b tab) {
	p := b.open("kernels", "ramp.html?frame=0")
	frame := 0
	// stepsAs shows which values are in effect, without leaving the box.
	stepsAs := func(p project) {
		frame++
		evaluate[bool](b, `document.querySelector("#step").click(), true`)
		b.shows(p.run("ramp", frame, frame), "webgpu")
	}
	b.shows(p.run("ramp", 0, 0), "webgpu")
	for _, c := range []struct{ name, text, reason string }{
		{"gain", "1.5", "An Integer is a whole number"},
		{"gain", "99999999999", "An Integer is from -2147483648 to 4294967295."},
		{"lift", "1e39", "A Real has 32 bits"},
	} {
		reason := "div:has(> label > [name=" + c.name + "]) > .reason"
		b.fill("[name="+c.name+"]", c.text)
		b.await(reason, c.reason, strings.HasPrefix)
		b.press(kb.Enter)
		stepsAs(p)
		b.press(kb.Escape)
		b.await(reason, "", equal)
	}

	b.fill("[name=gain]", "12")
	stepsAs(p)
	b.press(kb.Tab)
	b.shows(p.with("gain = 3", "gain = 12").run("ramp", frame, frame), "webgpu")
	b.click("[name=gain]")
	b.press(kb.ArrowUp)
	b.shows(p.with("gain = 3", "gain = 13").run("ramp", frame, frame), "webgpu")

	b.enter("#frame", "-1")
	b.await("#frame-reason", "A frame is from 0", strings.HasPrefix)
}

func testFrameBox(_ *testing.T, b tab) {
	p := b.open("kernels", "drift.html")
	b.moves()
	b.click("#frame")
	frame := b.paused()
	b.poll(`document.querySelector("#frame").value`, fmt.Sprint(frame), equal)
	b.shows(p.run("drift", 0, frame), "webgpu")

	// Entering the number that is there starts again from fresh buffers.
	evaluate[bool](b, `document.querySelector("#range").textContent = "", true`)
	b.press(kb.Enter)
	b.await("#range", fmt.Sprintf("Frames 0 to %d,", frame), strings.HasPrefix)

	// Leaving the box starts a replay, which the same click must not stop.
	b.fill("#frame", "9")
	b.click("#play")
	b.expect(`document.querySelector("#frame").value > 9`)
	b.await("#play", "Pause", equal)
}

func testKeys(t *testing.T, b tab) {
	b.open("kernels", "ramp.html?frame=0")
	b.reaches(0)
	for _, control := range []string{"#step", "label:has([value=webgpu])", "[name=invert]", "#reset", "#tab-wgsl", "summary", "#frame"} {
		b.click(control)
		b.press(" ")
		b.await("#play", "Pause", equal)
		b.moves()
		b.press(" ")
		frame := b.paused()
		b.press(kb.ArrowRight)
		b.reaches(frame + 1)
	}

	// A control that is reached with the keyboard keeps its own keys.
	b.click("[name=lift]")
	b.press(kb.Tab + " ")
	b.expect(`document.querySelector("[name=invert]").checked`)
	if text := b.await("#play", "", unequal); text != "Play" {
		t.Error("Space on a checkbox also played the demo")
	}
}

func testLongReplay(_ *testing.T, b tab) {
	p := b.open("trouble", "count.html?frame=2000000000")
	b.await("#range", "Replaying", strings.HasPrefix)
	b.await("#play", "Pause", equal)
	b.click("#play")
	b.shows(p.run("count", 0, b.paused()), "webgpu")
}

func testReset(_ *testing.T, b tab) {
	p := b.open("trouble", "count.html")
	b.moves()
	b.enter("[name=pace]", "1000")
	b.await("#range", "with uniforms changed on the way.", strings.HasSuffix)
	b.click("#reset")
	b.await("#range", "from fresh buffers.", strings.HasSuffix)
	b.click("#play")
	b.shows(p.run("count", 0, b.paused()), "webgpu")
}
