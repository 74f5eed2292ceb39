package robust

import (
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/internal/typed"
	"github.com/codexgen/codexgen/lower"
)

const twoEntries = `Chapter: Pair
  cites Gpu chapter DeviceEffect

  scale : Integer -> Integer
  scale (x) = x * 3

  sound : Integer, Integer -> [Device] Integer
  sound (dst) (gid) = device-store dst gid gid

  broken : Integer, Integer, Integer -> [Device] Integer
  broken (dst) (bias) (gid) = device-store dst gid (scale bias)
`

func checkedPair(t *testing.T) *codex.Program {
	checked, err := codex.LoadFS(fstest.MapFS{"Pair.codex": {Data: []byte(twoEntries)}}, "Pair.codex")
	testenv.Must(t, err)
	return checked
}

// wantInternalError checks that err blames the entry called broken alone, and says where codexgen went wrong.
func wantInternalError(t *testing.T, err error) {
	t.Helper()
	found := codex.Diagnostics(err)
	if len(found) == 0 {
		t.Error("there is no error")
	}
	for _, d := range found {
		if d.Span.String() != "Pair.codex:10:3" || !regexp.MustCompile(`^internal error: .+ \(\w+/\w+\.go:\d+\)$`).MatchString(d.Message) {
			t.Errorf("got %v", err)
		}
	}
}

func TestPanicInLowering(t *testing.T) {
	checked := checkedPair(t)
	checked.Chapters[0].Defs[0].Body.(*typed.Op).Prim = 200
	program, err := lower.Lower(checked)
	if wantInternalError(t, err); len(program.Chapters) > 0 {
		t.Error("the chapter was kept")
	}
}

func TestPanicInABackEnd(t *testing.T) {
	program, err := lower.Lower(checkedPair(t))
	testenv.Must(t, err)
	broken := program.Chapters[0].Entries[1]
	kernel := eval.Compile(broken)
	t.Run("evaluator", func(t *testing.T) { // It is given no value for the uniform.
		wantInternalError(t, kernel.Run(t.Context(), eval.Dispatch{Threads: [3]int{1, 1, 1}, Workgroup: [3]int{1, 1, 1}}))
	})

	for n := range broken.Func.Body.Nodes() {
		if scale := ir.Callee(n); scale != nil {
			scale.Body.Exit.(*ir.Yield).Values[0].(*ir.Apply).Op = 200
		}
	}
	for name, emit := range map[string]func() (map[string][]byte, error){
		"go":   func() (map[string][]byte, error) { return emitgo.Emit(program, nil, emitgo.Options{}) },
		"wgsl": func() (map[string][]byte, error) { return emitwgsl.Emit(program, nil, emitwgsl.Options{}) },
	} {
		t.Run(name, func(t *testing.T) {
			files, err := emit()
			if wantInternalError(t, err); len(files) > 0 {
				t.Errorf("there are %d files", len(files))
			}
		})
	}
}
