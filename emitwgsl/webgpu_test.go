package emitwgsl_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/sealed"
	"github.com/codexgen/codexgen/internal/testenv"
	"github.com/codexgen/codexgen/internal/wgsl"
	"github.com/codexgen/codexgen/lower"
)

// The kernel stores all but the NaN, whose bits a GPU may change.
const notFiniteTable = `Chapter: K
  cites Gpu chapter DeviceEffect

Section: K

  edges : List Real = [1.5, 1.0 / 0.0, 0.0 - 1.0 / 0.0, 0.0 / 0.0]

  k : Integer, Integer -> [Device] Integer
  k (out) (gid) = device-store-f32 out gid (list-at edges (if gid == 3 then 0 else gid))
`

// withUnusedBuffer returns a demo whose entry has a buffer that it never touches.
// The IR allows that, though lower keeps even an access that cannot happen.
func withUnusedBuffer(t *testing.T) *plan.Demo {
	demo := demoOf(t, kernel("x"))
	pass, spare := demo.Passes[0], &plan.Buffer{Name: "spare", Words: 1}
	pass.Entry.Buffers = append(pass.Entry.Buffers, &ir.Buffer{Name: "spare", Entry: pass.Entry})
	demo.Buffers, pass.Buffers = append(demo.Buffers, spare), append(pass.Buffers, spare)
	return demo
}

func TestUnusedBufferStaysBound(t *testing.T) {
	module, err := wgsl.SpellEntry(withUnusedBuffer(t).Passes[0].Entry)
	testenv.Must(t, err)
	if !strings.Contains(module.Code, "  _ = arrayLength(&k_spare_buf);\n") || strings.Contains(module.Code, "fn k_spare") {
		t.Errorf("want the buffer used and no accessor for it in\n%s", module.Code)
	}
}

func TestTableThatIsNotFiniteHoldsBits(t *testing.T) {
	code := shader(t, notFiniteTable)
	for _, want := range []string{"array<u32, 4>(\n  0x3fc00000u, 0x7f800000u, 0xff800000u, 0x", "return bitcast<f32>(edges[i]);"} {
		if !strings.Contains(code, want) {
			t.Errorf("want %q in\n%s", want, code)
		}
	}
}

// demoOf returns a demo that runs the entry K.k with a thread for each word of its buffer.
func demoOf(t *testing.T, source string) *plan.Demo {
	t.Helper()
	const text = "[[demo]]\nname = 'k'\nbuffers.out.words = 200\npass = [{ entry = 'K.k', threads = 200, args.out = 'out' }]"
	files := fstest.MapFS{"K.codex": {Data: []byte(source)}, "plan.toml": {Data: []byte(text)}}
	checked, err := codex.LoadFS(files, "K.codex")
	testenv.Must(t, err)
	program, err := lower.Lower(checked)
	testenv.Must(t, err)
	demos, err := demoplan.Load("plan.toml", program, demoplan.Options{FS: files})
	testenv.Must(t, err)
	return sealed.Open(demos).Demos[0]
}

func TestAwkwardShadersAgreeWithEvaluator(t *testing.T) {
	demos := map[string]*plan.Demo{"an unused buffer": withUnusedBuffer(t)}
	for name, source := range map[string]string{
		"a table that is not finite":  notFiniteTable,
		"lets between arms":           kernel(repeat(130, "let y%[1]d = x * x + %[1]d in if y%[1]d == %[1]d * (%[1]d + 1) then y%[1]d / x else ") + "y1 - y130"),
		"calls between runs of arms":  kernel(repeat(4, "let y = h x - x * 2 - %d * 30 + 30 in "+repeat(30, "if y == %[1]d then x * %[1]d else ")) + "0"),
		"the most calls between arms": kernel(callsBetweenArms(72)),
	} {
		demos[name] = demoOf(t, source)
	}
	testenv.EachWebGPU(t, func(t *testing.T, runtime string) {
		options := runner.Options{Warn: func(warning string) { t.Error(warning) }}
		runners, err := runner.OpenAll(t.Context(), []string{runner.Eval, runtime}, slices.Collect(maps.Values(demos)), options)
		testenv.Must(t, err)
		defer runner.CloseAll(runners)
		for name, demo := range demos {
			want, got := runner.NewJob(demo, runner.Frames{}), runner.NewJob(demo, runner.Frames{})
			testenv.Must(t, runners[0].Play(t.Context(), want))
			testenv.Must(t, runners[1].Play(t.Context(), got))
			if out := demo.Buffers[0]; !slices.Equal(got.Buffers[out], want.Buffers[out]) {
				t.Errorf("%s: got %v\nwant %v", name, got.Buffers[out], want.Buffers[out])
			}
		}
	})
}

// callsBetweenArms returns a chain that cannot be grouped.
func callsBetweenArms(n int) string {
	return repeat(n, "let y%[1]d = h (x * %[1]d) in if x == %[1]d then y%[1]d + %[1]d else ") + "0"
}

func TestChainTooLongToGroupIsRefused(t *testing.T) {
	_, err := emit(t, kernel(callsBetweenArms(73)), emitwgsl.Options{})
	if err == nil || !strings.HasPrefix(err.Error(), "K.codex:10:") || !strings.Contains(err.Error(), "chain of ifs is too long") {
		t.Errorf("got %.200v, want a refusal on line 10", err)
	}
}
