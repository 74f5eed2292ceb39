package emitwgsl_test

import (
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/awkward"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestUnusedBufferStaysBound(t *testing.T) {
	entry := lowered(t, awkward.Kernel("x")).Chapters[0].Entries[0]
	entry.Buffers = append(entry.Buffers, &ir.Buffer{Name: "spare", Entry: entry})
	module, err := emitwgsl.SpellEntry(entry)
	testenv.Must(t, err)
	if !strings.Contains(module.Code, "  _ = arrayLength(&k_spare_buf);\n") || strings.Contains(module.Code, "fn k_spare") {
		t.Errorf("want the buffer used and no accessor for it in\n%s", module.Code)
	}
}

func TestTableThatIsNotFiniteHoldsBits(t *testing.T) {
	code := shader(t, awkward.NotFiniteTable)
	for _, want := range []string{"array<u32, 4>(\n  0x3fc00000u, 0x7f800000u, 0xff800000u, 0x", "return bitcast<f32>(edges[i]);"} {
		if !strings.Contains(code, want) {
			t.Errorf("want %q in\n%s", want, code)
		}
	}
}

func TestChainTooLongToGroupIsRefused(t *testing.T) {
	_, err := emit(t, awkward.Kernel(awkward.CallsBetweenArms(73)), emitwgsl.Options{})
	if err == nil || !strings.HasPrefix(err.Error(), "K.codex:10:") || !strings.Contains(err.Error(), "chain of ifs is too long") {
		t.Errorf("got %.200v, want a refusal on line 10", err)
	}
}
