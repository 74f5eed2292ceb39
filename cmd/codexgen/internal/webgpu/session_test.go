package webgpu_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestBrowsersAreFoundWhereWindowsPutsThem(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("CODEXGEN_CHROME", "")
	if _, err := webgpu.Find(webgpu.Chrome); err == nil {
		t.Skip("a browser is installed in its usual place, outside PATH")
	}
	for _, install := range [][2]string{ // each is preferred to the one before
		{"ProgramFiles(x86)", "Microsoft/Edge/Application/msedge.exe"},
		{"ProgramFiles", "Google/Chrome/Application/chrome.exe"},
		{"LocalAppData", "Google/Chrome/Application/chrome.exe"},
	} {
		root := t.TempDir()
		t.Setenv(install[0], root)
		want := filepath.Join(root, install[1])
		testenv.Must(t, os.MkdirAll(filepath.Dir(want), 0o777))
		testenv.Must(t, os.WriteFile(want, nil, 0o777))
		if got, err := webgpu.Find(webgpu.Chrome); got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestMissingRuntimesSayWhatToInstall(t *testing.T) {
	for _, name := range []string{"PATH", "CODEXGEN_CHROME", "CODEXGEN_DENO"} {
		t.Setenv(name, "")
	}
	if _, err := webgpu.Find(webgpu.Chrome); err == nil {
		t.Skip("Chrome is installed in its usual place, outside PATH")
	}
	if _, err := webgpu.Installed(); err == nil || !strings.Contains(err.Error(), "install Chrome, Chromium or Edge") || !strings.Contains(err.Error(), "install Deno") {
		t.Errorf("got %v, want advice on both", err)
	}
	t.Setenv("CODEXGEN_DENO", "missing")
	if _, err := webgpu.Start(t.Context(), webgpu.Deno); err == nil || !strings.Contains(err.Error(), "CODEXGEN_DENO names no program") {
		t.Errorf("got %v, want the setting named", err)
	}
}
