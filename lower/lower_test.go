package lower_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/lower"
)

var update = flag.Bool("update", false, "rewrite the want file of each case")

const header = "Chapter: Case\n  cites Gpu chapter DeviceEffect\n  cites Gpu chapter DeviceMath\n\n"

// lowerText lowers and verifies a chapter made of the given declarations.
func lowerText(t *testing.T, declarations string) (*ir.Program, error) {
	t.Helper()
	checked, err := codex.LoadFS(fstest.MapFS{"Case.codex": {Data: []byte(header + declarations)}}, "Case.codex")
	if err != nil {
		t.Fatal(err)
	}
	lowered, faults := lower.Lower(checked)
	program := (*ir.Program)(lowered)
	if err := ir.Verify(program); err != nil {
		t.Fatal(err)
	}
	return program, faults
}

// TestCases runs the archives in testdata. Each holds declarations, then optionally what
// its entries compute (worked out by hand), and last the IR or the faults that are wanted.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			program, faults := lowerText(t, string(archive.Files[0].Data))
			got := program.String()
			if faults != nil {
				got = faults.Error() + "\n"
			}
			if out := archive.Files[1]; out.Name == "out" {
				if got := runEntries(t, program); got != string(out.Data) {
					t.Errorf("the entries compute\n%swant\n%s", got, out.Data)
				}
			}
			want := &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(want.Data) {
				t.Errorf("got\n%s\nwant\n%s", got, want.Data)
			}
		})
	}
}

// runEntries runs a workgroup of four threads of each entry, and prints its buffer out.
// A buffer a holds 1, 2, 3, 4 and b holds ten times that. Others, and uniforms, are zero.
func runEntries(t *testing.T, program *ir.Program) string {
	seeds := map[string][4]int32{"a": {1, 2, 3, 4}, "b": {10, 20, 30, 40}}
	var report strings.Builder
	for _, chapter := range program.Chapters {
		for _, entry := range chapter.Entries {
			d := eval.Dispatch{Threads: [3]int{4, 1, 1}, Workgroup: [3]int{4, 1, 1}, Uniforms: make([]ir.Value, len(entry.Uniforms()))}
			for _, b := range entry.Buffers {
				d.Buffers = append(d.Buffers, new(seeds[b.Name])[:])
			}
			if err := eval.Compile(entry).Run(t.Context(), d); err != nil {
				t.Fatal(err)
			}
			out := slices.IndexFunc(entry.Buffers, func(b *ir.Buffer) bool { return b.Name == "out" })
			fmt.Fprintln(&report, entry.Name, d.Buffers[out])
		}
	}
	return report.String()
}

// probe returns an entry that stores the given expression.
func probe(expr string) string {
	return "  probe : Integer, Integer -> [Device] Integer\n  probe (out) (gid) = device-store out gid (" + expr + ")\n"
}

func TestLimits(t *testing.T) {
	doubling := func(n int) (lets string) {
		for i := range n {
			lets += fmt.Sprintf("let p%d = (p%d, p%[2]d) in ", i+1, i)
		}
		return "let p0 = gid in " + lets
	}
	for want, declarations := range map[string]string{
		"more than 1048576 steps": probe("let t = \\f -> \\x -> f (f x) in " +
			strings.Repeat("t (", 30) + "\\x -> x + 1" + strings.Repeat(")", 30) + " gid"),
		"nested more than 1000 deep": probe("list-at (endless gid) 0") +
			"  endless : Integer -> List Integer\n  endless (n) = endless (n + 1)\n",
		"total gives a function, so this call is no tail call": probe("total gid 0") +
			"  total : Integer -> (Integer -> Integer)\n  total (n) = \\sum -> if n == 0 then sum else total (n - 1) (sum + n)\n",
		"more than 100 different functions": probe("grow (\\x -> x) gid") +
			"  grow : (Integer -> Integer), Integer -> Integer\n  grow (f) (n) = if n == 0 then f 0 else grow (\\x -> f x + 1) (n - 1)\n",
		"come to 256 numbers": probe(doubling(8)+"ignore p8") + "  ignore : a -> Integer\n  ignore (x) = 0\n",
	} {
		if _, err := lowerText(t, declarations); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a fault with %q", err, want)
		}
	}
}

func TestDeepExpressionsAreSplit(t *testing.T) {
	for _, expr := range []string{"gid" + strings.Repeat(" + 1", 300), "gid" + strings.Repeat(" |> (\\x -> x + 1)", 300)} {
		program, err := lowerText(t, probe(expr))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := runEntries(t, program), "probe [300 301 302 303]\n"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for line := range strings.Lines(program.String()) {
			if depth := strings.Count(line, "("); depth > 64 {
				t.Errorf("an expression is %d deep", depth)
			}
		}
	}
}

func TestFaultyChapterLeavesTheOthers(t *testing.T) {
	files := fstest.MapFS{}
	for name, body := range map[string]string{"C": probe("1"), "Wide": probe("5000000000"), "Library": "  one : Integer = 1\n", "B": probe("2")} {
		files[name+".codex"] = &fstest.MapFile{Data: []byte(strings.Replace(header, "Case", name, 1) + body)}
	}
	checked, err := codex.LoadFS(files, "C.codex", "Wide.codex", "Library.codex", "B.codex")
	if err != nil {
		t.Fatal(err)
	}
	lowered, err := lower.Lower(checked)
	if err == nil || !strings.HasPrefix(err.Error(), "Wide.codex:6:") {
		t.Errorf("got %v, want a fault in Wide.codex", err)
	}
	var names []string
	for _, chapter := range lowered.Chapters {
		names = append(names, chapter.Name)
	}
	if want := []string{"B", "C"}; !slices.Equal(names, want) {
		t.Errorf("got chapters %v, want %v", names, want)
	}
}
