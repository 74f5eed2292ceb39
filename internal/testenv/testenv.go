// Package testenv holds what the tests of several packages share. Chiefly it finds the programs
// that some need. Without one a test is skipped, unless CODEXGEN_NO_SKIP is set, as it is in CI: then it fails.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/internal/webgpu"
)

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// GoEnv returns a setting of the go command, for a test that gives it another home folder.
func GoEnv(t testing.TB, name string) string {
	t.Helper()
	value, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
	Must(t, err)
	return strings.TrimSpace(string(value))
}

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
