package emitwgsl_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/awkward"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestUnusedBufferStaysBound(t *testing.T) {
	program := lowered(t, awkward.Kernel("x"))
	entry := program.Chapters[0].Entries[0]
	entry.Buffers = append(entry.Buffers, &ir.Buffer{Name: "spare", Entry: entry})
	shaders, err := emitwgsl.Shaders(program)
	testenv.Must(t, err)
	module := shaders[0]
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

func TestLongTableIsCut(t *testing.T) {
	for n, want := range map[int][]string{2047: {"2047"}, 2048: {"2047", "1"}, 5000: {"2047", "2047", "906"}} {
		var got []string
		for _, match := range regexp.MustCompile(`array<i32, (\d+)>\(`).FindAllStringSubmatch(shader(t, awkward.LongTable(n)), -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d elements are in arrays of %v, want %v", n, got, want)
		}
	}
}

func TestTooLongTableIsRefused(t *testing.T) {
	shader(t, awkward.LongTable(16384))
	_, err := emit(t, awkward.LongTable(16385), emitwgsl.Options{})
	if err == nil || !strings.HasPrefix(err.Error(), "K.codex:18:") || !strings.Contains(err.Error(), "at most 16384") {
		t.Errorf("got %.200v, want a refusal on line 18", err)
	}
}

func TestEveryIndexIsUnderItsTest(t *testing.T) {
	for _, name := range []string{"Entries.codex", "Values.codex"} {
		code := shader(t, read(t, name))
		guarded := regexp.MustCompile(`if u32\(i\) < .* \{\n.*\[i\]`).FindAllString(code, -1)
		if all := strings.Count(code, "["); all == 0 || all != len(guarded) {
			t.Errorf("%s: %d of %d accesses are guarded", name, len(guarded), all)
		}
	}
}

func TestBarrierOrdersBuffersWhereItMust(t *testing.T) {
	const chapter = `Chapter: K
  cites Gpu chapter DeviceEffect

  wait : Integer -> [Device] Integer
  wait (n) = act
    a <- sync-threads
    n
  end

  turns : Integer, Integer -> [Device] Integer
  turns (dst) (n) = if n == 0 then 0 else act
    a <- sync-threads
    b <- device-store dst n n
    turns dst (n - 1)
  end

  finish : Integer, Integer -> [Device] Integer
  finish (dst) (n) = if n == 0 then device-store dst 0 0 else act
    a <- sync-threads
    finish dst (n - 1)
  end

  k : Integer, Integer, Integer -> [Device] Integer
  k (dst) (src) (gid) = act
    x <- device-load src gid
    y <- %s
    z <- %s
    %s
  end
`
	const load, store, wait = "device-load dst 1", "device-store dst gid x", "wait 0"
	for steps, want := range map[[3]string]bool{
		{store, wait, load}:                   true,
		{load, wait, store}:                   true,
		{store, wait, store}:                  true,
		{"0", "0", "turns dst 4"}:             true,
		{wait, load, store}:                   false,
		{load, wait, load}:                    false,
		{"shared-store-u32 0 x", wait, store}: false,
		{"0", "0", "finish dst 4"}:            false,
	} {
		program := lowered(t, fmt.Sprintf(chapter, steps[0], steps[1], steps[2]))
		c := program.Chapters[0]
		c.Entries = c.Entries[len(c.Entries)-1:] // A helper that k does not call is an entry too.
		shaders, err := emitwgsl.Shaders(program)
		testenv.Must(t, err)
		code := shaders[0].Code
		if got := strings.Contains(code, "storageBarrier();"); got != want || !strings.Contains(code, "workgroupBarrier();") {
			t.Errorf("%q: want a storage barrier: %t, got\n%s", steps, want, code)
		}
	}
}
