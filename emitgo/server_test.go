package emitgo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

// serverModule returns the folder of a package whose kernels never end, with the tests of testdata/server.
func serverModule(tb testing.TB) string {
	tb.Helper()
	program := lowered(tb, "testdata/server/Endless.codex")
	demos := must(demoplan.Load("testdata/server/codexgen.toml", program, demoplan.Options{}))(tb)
	wide := must(lower.Lower(must(codex.Dialect{Wide: true}.Load("testdata/server/Wide.codex"))(tb)))(tb)
	chapters := slices.Concat(program.Chapters, wide.Chapters, huge(tb, "", "f60 gid"))
	generated := must(emit(Options{Package: "kernels"}, chapters, demos.Demos))(tb)
	generated["server_test.go"] = must(os.ReadFile("testdata/server/server_test.go"))(tb)
	return writeModule(tb, generated)
}

func TestInAServer(t *testing.T) {
	dir := serverModule(t)
	t.Run("native", func(t *testing.T) { goCommand(t, dir, nil, "test", "-timeout=1m") })
	t.Run("arm64", func(t *testing.T) {
		qemu := testenv.Program(t, "qemu-aarch64")
		goCommand(t, dir, []string{"GOARCH=arm64", "CGO_ENABLED=0"}, "test", "-timeout=1m", "-run=/neon", "-exec", fmt.Sprintf("'%s'", qemu))
	})
	t.Run("wasm", func(t *testing.T) {
		testenv.Program(t, "node")
		script := filepath.Join(testenv.GoEnv(t, "GOROOT"), "lib", "wasm", "wasm_exec_node.js")
		goCommand(t, dir, []string{"GOOS=js", "GOARCH=wasm"}, "test", "-timeout=1m", "-exec", fmt.Sprintf("node '%s'", script))
	})
}

// BenchmarkStall prints what its namesake in testdata/server reports. Run it with -benchtime 1x.
func BenchmarkStall(b *testing.B) {
	dir := serverModule(b)
	for b.Loop() {
		fmt.Print(goCommand(b, dir, nil, "test", "-run=^$", "-bench=Stall", "-benchtime=1x"))
	}
}
