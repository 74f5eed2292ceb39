// Package webgputest finds the WebGPU runtimes for tests, and checks the types of generated JavaScript.
package webgputest

import (
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// Path returns the path of one of [webgpu.Runtimes].
func Path(t testing.TB, runtime string) string {
	t.Helper()
	path, err := webgpu.Find(runtime)
	testenv.Need(t, err)
	return path
}

// Each runs a subtest for each of [webgpu.Runtimes], whose names are also those of back ends.
func Each(t *testing.T, test func(t *testing.T, runtime string)) {
	for _, runtime := range webgpu.Runtimes {
		t.Run(runtime, func(t *testing.T) {
			Path(t, runtime)
			test(t, runtime)
		})
	}
}
