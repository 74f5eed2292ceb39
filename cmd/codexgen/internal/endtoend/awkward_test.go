package endtoend

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/awkward"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

// withUnusedBuffer returns a demo whose entry has a buffer that it never touches.
// The IR allows that, though lower keeps even an access that cannot happen.
func withUnusedBuffer(t *testing.T) *plan.Demo {
	demo := demoOf(t, awkward.Kernel("x"))
	pass, spare := demo.Passes[0], &plan.Buffer{Name: "spare", Words: 1}
	e, unused := pass.Entry, &ir.Buffer{Name: "spare", Entry: pass.Entry}
	e.Buffers, e.Params = append(e.Buffers, unused), append(e.Params, ir.Param{Buffer: unused})
	demo.Buffers, pass.Buffers = append(demo.Buffers, spare), append(pass.Buffers, spare)
	return demo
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
	return demos.Demos[0]
}

func TestAwkwardShadersAgreeWithEvaluator(t *testing.T) {
	demos := map[string]*plan.Demo{"an unused buffer": withUnusedBuffer(t)}
	for name, source := range map[string]string{
		"a table that is not finite":    awkward.NotFiniteTable,
		"a long table":                  awkward.LongTable(4200),
		"words handed over in a buffer": awkward.Exchange,
		"a list of records":             awkward.ListOfRecords(512, "0.5"),
		"a longer list of records":      awkward.ListOfRecords(513, "0.5"),
		"deep records":                  awkward.NestedRecords(20, 1),
		"wide records":                  awkward.NestedRecords(2, 12),
		"choices between arms":          awkward.ChoicesBetweenArms(100),
		"roots at the edges":            awkward.Roots,
		"lets between arms":             awkward.Kernel(awkward.Repeat(130, "let y%[1]d = x * x + %[1]d in if y%[1]d == %[1]d * (%[1]d + 1) then y%[1]d / x else ") + "y1 - y130"),
		"calls between runs of arms":    awkward.Kernel(awkward.Repeat(4, "let y = h x - x * 2 - %d * 30 + 30 in "+awkward.Repeat(30, "if y == %[1]d then x * %[1]d else ")) + "0"),
		"the most calls between arms":   awkward.Kernel(awkward.CallsBetweenArms(72)),
	} {
		demos[name] = demoOf(t, source)
	}
	webgputest.Each(t, func(t *testing.T, runtime string) {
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
