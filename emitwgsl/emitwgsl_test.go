package emitwgsl_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/testing/awkward"
	"github.com/codexgen/codexgen/lower"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func lowered(t *testing.T, source string) *lower.Program {
	t.Helper()
	checked, err := codex.LoadFS(fstest.MapFS{"K.codex": {Data: []byte(source)}}, "K.codex")
	if err != nil {
		t.Fatal(err)
	}
	program, err := lower.Lower(checked)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func emit(t *testing.T, source string, options emitwgsl.Options) (map[string][]byte, error) {
	t.Helper()
	return emitwgsl.Emit(lowered(t, source), nil, options)
}

func shader(t *testing.T, source string) string {
	t.Helper()
	files, err := emit(t, source, emitwgsl.Options{NoSJON: true})
	if err != nil || len(files) != 1 {
		t.Fatalf("got %d files and error %v, want one shader", len(files), err)
	}
	for _, code := range files {
		source = string(code)
	}
	return source
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestGolden(t *testing.T) {
	for _, name := range []string{"Entries.wgsl", "Flow.wgsl", "Memory.wgsl", "Numbers.wgsl", "Values.wgsl", "Values.sjon"} {
		t.Run(name, func(t *testing.T) {
			files, err := emit(t, read(t, strings.TrimSuffix(name, filepath.Ext(name))+".codex"), emitwgsl.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if *update {
				if err := os.WriteFile(filepath.Join("testdata", name), files[name], 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if diff := udiff.Unified("want", "got", read(t, name), string(files[name])); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSmallEditsMakeSmallDiffs(t *testing.T) {
	source := read(t, "Flow.codex")
	for _, c := range []struct {
		name           string
		edits          []string
		removed, added int
	}{
		{"prose", []string{"Section: Loops\n", "Section: Turns\n\n Now with prose.\n"}, 0, 0},
		{"a constant that another uses", []string{"Integer = 6", "Integer = 7"}, 1, 1},
		{"a let", []string{"in if n <= 1 |", "in let done = n <= 1\n    in if done |"}, 1, 2},
		{"a call of a later definition", []string{"then p else", "then grade p else"}, 1, 1},
		{"a definition named like a variable", []string{
			"  grade :", "  half : Integer -> Integer\n  half (n) = n / 2\n\n  grade :",
			"then 1 else", "then half n else",
		}, 1, 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			edited := strings.NewReplacer(c.edits...).Replace(source)
			if edited == source {
				t.Fatal("the edit changes nothing")
			}
			diff := udiff.Unified("before", "after", shader(t, source), shader(t, edited))
			_, hunks, _ := strings.Cut(diff, "@@")
			if strings.Count(hunks, "\n-") != c.removed || strings.Count(hunks, "\n+") != c.added {
				t.Errorf("want %d lines removed and %d added, got\n%s", c.removed, c.added, diff)
			}
		})
	}
}

func TestLongFormsStayShallow(t *testing.T) {
	for name, body := range map[string]string{
		"a chain in tail position":  awkward.Repeat(130, "if x == %d then g x else ") + "0",
		"a chain in value position": "1 + (" + awkward.Repeat(130, "if x == %d then g x else ") + "0)",
		"a chain in a loop":         awkward.Repeat(130, "if x == %d then f (x - 1) else ") + "0",
		"a chain of then arms":      awkward.Repeat(60, "if x > %d then ") + "g x" + awkward.Repeat(60, " else %d"),
		"a long sum":                awkward.Repeat(300, "x * %d + ") + "x",
		"a long product of sums":    strings.Repeat("(", 60) + "x" + awkward.Repeat(60, " + %d) * x"),
	} {
		t.Run(name, func(t *testing.T) {
			code := shader(t, awkward.Kernel(body))
			if n := strings.Count(code, "else if"); n > 20 {
				t.Errorf("it has %d else ifs", n)
			}
			for line := range strings.Lines(code) {
				if strings.HasPrefix(line, strings.Repeat("  ", 20)) || strings.Count(line, " + ") > 50 {
					t.Fatalf("too deep: %s", line)
				}
			}
		})
	}
}

func TestLongChainsAreGrouped(t *testing.T) {
	code := shader(t, awkward.Kernel(awkward.Repeat(40, "if x == %d then g x else ")+"0"))
	want := " || x == 40 {\n    if x == 33 {\n      return g(x);\n    }\n    if x == 34 {"
	if !strings.Contains(code, want) {
		t.Errorf("want %q in\n%s", want, code)
	}
}

func TestTooDeepIsRefused(t *testing.T) {
	_, err := emit(t, awkward.Kernel(awkward.Repeat(45, "1 + (if x > %d then ")+"g x"+strings.Repeat(" else 0)", 45)), emitwgsl.Options{})
	if err == nil || !strings.HasPrefix(err.Error(), "K.codex:10:") || !strings.Contains(err.Error(), "more than 32 blocks deep") {
		t.Errorf("got %v, want a refusal on line 10", err)
	}
}
