package endtoend

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

const casesDir = "../../../../testdata/cases"

// cases returns the path, less its extension, of each case that has a file with that extension.
func cases(t *testing.T, ext string) []string {
	stems, err := filepath.Glob(filepath.Join(casesDir, "*", "*"+ext))
	if len(stems) == 0 {
		t.Fatalf("no %s files below %s: %v", ext, casesDir, err)
	}
	for i := range stems {
		stems[i] = strings.TrimSuffix(stems[i], ext)
	}
	return stems
}

func read(tb testing.TB, path string) string {
	data, err := os.ReadFile(path)
	testenv.Must(tb, err)
	return string(data)
}

func words(t *testing.T, line string) (words []int32) {
	for field := range strings.FieldsSeq(line) {
		word, err := strconv.ParseInt(field, 10, 32)
		testenv.Must(t, err)
		words = append(words, int32(word))
	}
	return words
}

// A probe is a case with a right answer. NAME.codex has an entry
// probe (inb) (outb) (gid), which 100 threads run, and NAME.want has a line of
// words for each buffer: inb as it is given, and outb as it must end.
type probe struct {
	demo *plan.Demo
	out  *plan.Buffer
	want []int32
}

func loadProbe(t *testing.T, stem string) probe {
	batch, err := workspace.LoadChapters([]string{stem + ".codex"})
	testenv.Must(t, err)
	testenv.Must(t, ir.Verify(&ir.Program{Chapters: batch.Chapters}))
	entries := batch.Chapters[0].Entries
	entry := entries[slices.IndexFunc(entries, func(e *ir.Entry) bool { return e.Name == "probe" })]

	first, second, _ := strings.Cut(read(t, stem+".want"), "\n")
	given, want := words(t, first), words(t, second)
	in := &plan.Buffer{Name: "inb", Words: len(given), Seed: given}
	out := &plan.Buffer{Name: "outb", Words: len(want)}

	pass := &plan.Pass{Entry: entry, Threads: [3]int{100, 1, 1}, Workgroup: [3]int{entry.Workgroup, 1, 1}}
	for _, b := range entry.Buffers {
		pass.Buffers = append(pass.Buffers, map[string]*plan.Buffer{in.Name: in, out.Name: out}[b.Name])
	}
	demo := &plan.Demo{Name: filepath.Base(stem), Buffers: []*plan.Buffer{in, out}, Passes: []*plan.Pass{pass}}
	return probe{demo, out, want}
}

func loadProbes(t *testing.T) (probes []probe, demos []*plan.Demo) {
	for _, stem := range cases(t, ".want") {
		p := loadProbe(t, stem)
		probes, demos = append(probes, p), append(demos, p.demo)
	}
	return probes, demos
}

func TestCases(t *testing.T) {
	probes, demos := loadProbes(t)
	runners := open(t, demos...)
	for _, p := range probes {
		t.Run(p.demo.Name, func(t *testing.T) {
			for _, r := range runners {
				compare(t, r, p.out, play(t, r, p.demo, 0, 0)[p.out], p.want)
			}
		})
	}
}

// Each NAME.error holds the line on which NAME.codex must be refused, and then why.
// NAME.error holds the line of the one fault, and then phrases of its message, fix or notes, between semicolons.
func TestInvalidCases(t *testing.T) {
	for _, stem := range cases(t, ".error") {
		t.Run(filepath.Base(stem), func(t *testing.T) {
			number, reasons, _ := strings.Cut(strings.TrimSpace(read(t, stem+".error")), " ")
			line, err := strconv.Atoi(number)
			testenv.Must(t, err)

			var faults diag.List
			_, err = workspace.LoadChapters([]string{stem + ".codex"})
			faults.Add(err)
			if len(faults) != 1 || faults[0].Pos.File == nil || faults[0].Pos.Line() != line {
				t.Fatalf("want one fault, on line %d; got: %v", line, err)
			}
			parts := []string{faults[0].Message, faults[0].Fix}
			for _, note := range faults[0].Notes {
				parts = append(parts, note.Message)
			}
			said := strings.Join(parts, "\n")
			for reason := range strings.SplitSeq(reasons, "; ") {
				if reason == "" || !strings.Contains(said, reason) {
					t.Errorf("want %q in: %s", reason, said)
				}
			}
		})
	}
}
