package emitwgsl_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/testing/testenv"
	"github.com/codexgen/codexgen/lower"
)

func TestPngineGetsNoLargeSharedMemory(t *testing.T) {
	fsys := fstest.MapFS{"K.codex": {Data: []byte(`Chapter: K
  cites Gpu chapter DeviceEffect

  large : Integer -> [Device] Integer
  large (gid) = shared-store-u32 16384 gid

  open : Integer -> [Device] Integer
  open (gid) = shared-store-u32 (gid * 4) gid
`)}, "plan.toml": {Data: []byte(`demo = [
  { name = "fits", pass = [{ entry = "K.open", threads = 1, shared = 4096 }] },
  { name = "states", pass = [{ entry = "K.open", threads = 1, shared = 4097 }] },
]`)}}
	checked, err := codex.LoadFS(fsys, "K.codex")
	testenv.Must(t, err)
	program, err := lower.Lower(checked)
	testenv.Must(t, err)
	demos, err := demoplan.Load("plan.toml", program, demoplan.Options{FS: fsys})
	testenv.Must(t, err)
	var warnings string
	files, err := emitwgsl.Emit(program, demos, emitwgsl.Options{Warn: func(w error) { warnings += w.Error() + "\n" }})
	testenv.Must(t, err)

	if !strings.Contains(warnings, "large has 4097 words") || !strings.Contains(warnings, "states.demo.sjon is left out: open has 4097 words") {
		t.Errorf("the warnings are\n%s", warnings)
	}
	if files["fits.demo.sjon"] == nil || files["states.demo.sjon"] != nil {
		t.Error("want a program for fits, and none for states")
	}
	if document := string(files["K.sjon"]); strings.Contains(document, "large_main-pipeline") || !strings.Contains(document, "open_main-pipeline") {
		t.Errorf("want a pipeline for open, and none for large:\n%s", document)
	}
	if !strings.Contains(string(files["K.wgsl"]), "override large_shared_words: u32 = 4097;") {
		t.Errorf("the shader is\n%s", files["K.wgsl"])
	}
}
