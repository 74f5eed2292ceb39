package gallery

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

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

// poll waits until a script's text passes the test. The page may be loading another meanwhile.
func (b tab) poll(script, want string, test func(text, want string) bool) string {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
		if err == nil && test(text, want) {
			return text
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s gives %q (%v), want %q. The page reads:\n%.1500s", script, text, err, want, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// await waits until the element's text passes the test, and returns it.
func (b tab) await(selector, want string, test func(text, want string) bool) string {
	b.t.Helper()
	return b.poll(fmt.Sprintf(`document.querySelector(%q)?.textContent ?? ""`, selector), want, test)
}

// expect waits for a condition.
func (b tab) expect(condition string) {
	b.t.Helper()
	b.poll("String("+condition+")", "true", equal)
}

func equal(a, b string) bool   { return a == b }
func unequal(a, b string) bool { return a != b }

// click clicks with the mouse, so that the focus moves as it would.
func (b tab) click(selector string) {
	b.t.Helper()
	b.expect(fmt.Sprintf(`document.querySelector(%q) !== null`, selector))
	at := evaluate[[2]float64](b, `{
		const element = document.querySelector(%q);
		element.scrollIntoView({ block: "center" });
		const { x, y, width, height } = element.getBoundingClientRect();
		[x + width / 2, y + height / 2];
	}`, selector)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b tab) choose(view string) {
	b.t.Helper()
	b.click("label:has([value=" + view + "])")
}

func (b tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// fill types over what an input holds, and stays in it.
func (b tab) fill(selector, text string) {
	b.t.Helper()
	b.click(selector)
	evaluate[bool](b, `document.activeElement.select(), true`)
	b.press(text)
}

func (b tab) enter(selector, text string) {
	b.t.Helper()
	b.fill(selector, text+kb.Enter)
}

// shownFrame is a script for the number of the frame that is shown.
const shownFrame = `/^Frames? (?:\d+ to )?(\d+),/.exec(document.querySelector("#range").textContent)?.[1]`

func (b tab) reaches(number int) {
	b.t.Helper()
	b.poll(shownFrame, fmt.Sprint(number), equal)
}

// paused waits for the page to come to rest, which is when its address names the frame, and returns that.
func (b tab) paused() int {
	b.t.Helper()
	b.await("#play", "Play", equal)
	b.expect(shownFrame + ` === new URLSearchParams(location.search).get("frame")`)
	return evaluate[int](b, "Number(%s)", shownFrame)
}

// moves waits for the page to show another frame.
func (b tab) moves() {
	b.t.Helper()
	b.await("#range", b.await("#range", "Frame", strings.HasPrefix), unequal)
}

// shows waits for each engine to have the checksum that run prints for the job, and the picture that it draws.
func (b tab) shows(job runner.Job, engines ...string) {
	b.t.Helper()
	for _, engine := range engines {
		b.await("#"+engine+"-reading:not([aria-busy]) td:last-child", job.Checksums(), equal)
		show := job.Demo.Show
		if show == nil {
			continue
		}
		const picture = `btoa(String.fromCharCode(...document.querySelector("#%s canvas").getContext("2d").getImageData(0, 0, %d, %d).data))`
		want := base64.StdEncoding.EncodeToString(raster.Draw(show, job.Buffers[show.Buffer]).Pix)
		b.poll(fmt.Sprintf(picture, engine, show.Width, show.Height), want, equal)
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

// with returns a copy of the project with an edit of its plan, to tell what an edit in a page should give.
func (p project) with(old, replacement string) project {
	p.t.Helper()
	twin := copyProject(p.t, p.dir)
	twin.edit("codexgen.toml", old, replacement)
	return twin
}

var bothEngines = []string{"webgpu", "wasm"}
