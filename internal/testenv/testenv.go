// Package testenv finds the programs that some tests need. Without one a test is
// skipped, unless CODEXGEN_NO_SKIP is set, as it is in CI: then the test fails.
package testenv

import (
	"os"
	"os/exec"
	"testing"

	"github.com/codexgen/codexgen/internal/webgpu"
)

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	need(t, err)
	return path
}

// WebGPU returns the path of one of [webgpu.Runtimes].
func WebGPU(t testing.TB, runtime string) string {
	t.Helper()
	path, err := webgpu.Find(runtime)
	need(t, err)
	return path
}

// EachWebGPU runs a subtest for each of [webgpu.Runtimes], whose names are also those of back ends.
func EachWebGPU(t *testing.T, test func(t *testing.T, runtime string)) {
	for _, runtime := range webgpu.Runtimes {
		t.Run(runtime, func(t *testing.T) {
			WebGPU(t, runtime)
			test(t, runtime)
		})
	}
}

func need(t testing.TB, err error) {
	t.Helper()
	switch {
	case err == nil:
	case os.Getenv("CODEXGEN_NO_SKIP") != "":
		t.Fatalf("CODEXGEN_NO_SKIP is set, but %v", err)
	default:
		t.Skip(err)
	}
}
