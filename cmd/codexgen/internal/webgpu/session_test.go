package webgpu_test

import (
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
)

func TestShaderFaultsAndWarningsAreReported(t *testing.T) {
	withBody := func(body string) *webgpu.Demo {
		code := "@compute @workgroup_size(1) fn main() {\n" + body + "\n}"
		return &webgpu.Demo{Shaders: []webgpu.Shader{{Name: "Own.wgsl", Code: code}}, Buffers: []webgpu.Buffer{}, Passes: []webgpu.Pass{}}
	}
	webgputest.Each(t, func(t *testing.T, runtime string) {
		session, err := webgpu.Start(t.Context(), runtime)
		if err != nil {
			t.Fatal(err)
		}
		defer session.Close()
		if _, err := session.Load(t.Context(), withBody("let a = nowhere;")); err == nil || !strings.Contains(err.Error(), "nowhere") {
			t.Errorf("got %v, want an error that names what is undefined", err)
		}
		warnings, err := session.Load(t.Context(), withBody("return; let a = 1;"))
		if runtime == webgpu.Chrome && (len(warnings) != 1 || !strings.HasPrefix(warnings[0], "Own.wgsl:2:")) { // naga has no warnings
			t.Errorf("got %q and %v, want a warning of unreachable code", warnings, err)
		}
	})
}

func TestMissingRuntimesSayWhatToInstall(t *testing.T) {
	for _, name := range []string{"PATH", "CODEXGEN_CHROME", "CODEXGEN_DENO"} {
		t.Setenv(name, "")
	}
	if _, err := webgpu.Find(webgpu.Chrome); err == nil {
		t.Skip("Chrome is installed in its usual place, outside PATH")
	}
	if _, err := webgpu.Installed(); err == nil || !strings.Contains(err.Error(), "install Chrome or Chromium") || !strings.Contains(err.Error(), "install Deno") {
		t.Errorf("got %v, want advice on both", err)
	}
	t.Setenv("CODEXGEN_DENO", "missing")
	if _, err := webgpu.Start(t.Context(), webgpu.Deno); err == nil || !strings.Contains(err.Error(), "CODEXGEN_DENO names no program") {
		t.Errorf("got %v, want the setting named", err)
	}
}
