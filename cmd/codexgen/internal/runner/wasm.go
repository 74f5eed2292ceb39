package runner

import (
	"bytes"
	"context"
	_ "embed"
	"os"
	"path/filepath"

	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/plan"
)

//go:embed wasmharness/harness.go
var wasmHarnessSource []byte

var wasmMain = mainTemplate("harness.Main(newDemo)", "Uniforms: []any{ {{range .Uniforms}}&d.Uniforms.{{.}}, {{end}} },")

// BuildWasm returns the generated Go of the demos as a program for a browser.
// Package wasmharness says how JavaScript plays them.
func BuildWasm(ctx context.Context, demos []*plan.Demo) ([]byte, error) {
	sources, err := moduleSources(demos, emitgo.Options{Package: "main", NoAssembly: true}, wasmHarnessSource, wasmMain)
	if err != nil {
		return nil, err
	}
	binary, err := browser.build(ctx, sources)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

// WasmExec returns the script that starts such a program, which must come from the same toolchain.
func WasmExec(ctx context.Context) ([]byte, error) {
	root, err := browser.goCommand(ctx, os.TempDir(), "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(string(bytes.TrimSpace(root)), "lib", "wasm", "wasm_exec.js"))
}
