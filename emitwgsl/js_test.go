package emitwgsl_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/testing/awkward"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// The tests of cmd/codexgen/internal/webgpu run the modules, and check their types.

func TestModuleHoldsTheShaderAndNoProse(t *testing.T) {
	source := strings.Replace(awkward.Kernel("x"), "  k :", " Stores each number.\n  k :", 1)
	files, err := emitwgsl.EmitJS(lowered(t, source), nil)
	testenv.Must(t, err)
	if !bytes.Contains(files["K.js"], []byte("`"+shader(t, source)+"`")) {
		t.Errorf("want the text of K.wgsl in\n%s", files["K.js"])
	}
	if prose := []byte("Stores each number."); bytes.Contains(files["K.js"], prose) || !bytes.Contains(files["K.d.ts"], prose) {
		t.Errorf("want the prose only in the declarations:\n%s\n%s", files["K.js"], files["K.d.ts"])
	}
}

func TestTitlesThatGiveOneModuleAreRefused(t *testing.T) {
	titled := func(title string) string {
		return strings.Replace(awkward.Kernel("x"), "Chapter: K", "Chapter: "+title, 1)
	}
	program := lowered(t, titled("Depth Test"))
	program.Chapters = append(program.Chapters, lowered(t, titled("Depthtest")).Chapters...)
	if files, err := emitwgsl.EmitJS(program, nil); files != nil || err == nil || !strings.Contains(err.Error(), "both would be written to Depthtest.js") {
		t.Errorf("got %d files and %v, want a refusal", len(files), err)
	}
}
