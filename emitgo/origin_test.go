package emitgo

import (
	"bytes"
	"go/format"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
)

// Nearly all the time of this goes in slow and in what it calls. Its lets have names that the optimised code uses too.
const slowAndQuick = `  quick : Real -> Real
  quick (x) =
    let near = real-sin (x * 0.5)
    in let again = real-sin (x * 0.5)
    in if near > 0.25 then near * again + x * near * again * near else real-sqrt (x + again)

  roots : Real -> Real
  roots (x) = real-sqrt (real-sqrt (real-sqrt (real-sqrt (real-abs x + 1.0) + 1.0) + 1.0) + 1.0) / 3.0 + x / 7.0 + x * 0.1

  slow : Real, Integer -> Real
  slow (t) (budget) =
    let math = t * 0.75 + 2.0
    in let len = real-sqrt (real-abs math) - math
    in let cx-abs = real-abs len / math
    in let turn4 = real-abs cx-abs + len
    in let größe = if turn4 > 3.0 then real-sqrt (real-sqrt turn4) else 0.0 - turn4 * cx-abs
    in if budget <= 0 then t else slow (roots größe) (budget - 1)
`

func emitProbe(t *testing.T, helpers string) files {
	entry := irtest.Storing(t, helpers, "real-to-int (slow (quick (real-from-int gid)) n)")
	return must(emit(Options{Package: "main"}, []*ir.Chapter{entry.Chapter}, nil))(t)
}

func isOptimised(name string) bool {
	return strings.HasPrefix(name, "probe_") && (path.Ext(name) == ".s" || strings.Contains(name, "_tile_"))
}

func TestProseChangesNoOptimisedCode(t *testing.T) {
	before, after := emitProbe(t, slowAndQuick), emitProbe(t, " Two more\n lines of prose.\n\n"+slowAndQuick)
	for name := range before {
		if isOptimised(name) && !bytes.Equal(before[name], after[name]) {
			t.Errorf("%s has changed", name)
		}
	}
}

// The edit makes two sines of one, which adds variables, labels and a constant to quick.
func TestAnEditRenamesNothingElsewhere(t *testing.T) {
	before, after := emitProbe(t, slowAndQuick), emitProbe(t, strings.Replace(slowAndQuick, "again = real-sin (x * 0.5)", "again = real-sin (x * 0.6)", 1))
	ofSlow := regexp.MustCompile(`(?m)^(?://line |#line 1 ")Probe\.slow.*\n(?:[^/#\n].*\n)*`)
	named := regexp.MustCompile(`(?m)\pL[\pL\d_]*(?: :=|:$)`)
	for name := range before {
		if !isOptimised(name) {
			continue
		}
		names := func(text []byte) []string {
			return named.FindAllString(strings.Join(ofSlow.FindAllString(string(text), -1), ""), -1)
		}
		if old, now := names(before[name]), names(after[name]); len(old) == 0 || !slices.Equal(old, now) || bytes.Equal(before[name], after[name]) {
			t.Errorf("in %s, slow had %q and has %q", name, old, now)
		}
	}
}

func TestAProfileFindsTheSlowDefinitions(t *testing.T) {
	generated := emitProbe(t, slowAndQuick)
	if tile := generated["probe_tile_gen.go"]; !bytes.Equal(tile, must(format.Source(tile))(t)) {
		t.Error("gofmt would change the tile")
	}
	generated["main.go"] = []byte(`package main

import (
	"context"
	"fmt"
	"os"
	"runtime/pprof"
)

func main() {
	for _, path := range []string{"go", "scalar"} {
		file, _ := os.Create(path + ".prof")
		fmt.Print(cxUsePath(path), pprof.StartCPUProfile(file))
		threads := map[bool]int{true: 256, false: 4096}[cxPath == cxScalar]
		fmt.Print(Probe.Probe(context.Background(), threads, Probe_ProbeArgs{Dst: make([]int32, threads), N: 30_000}))
		pprof.StopCPUProfile()
	}
}
`)
	dir := writeModule(t, generated)
	goCommand(t, dir, nil, "build", "-o", "probe.exe")
	run := exec.CommandContext(t.Context(), filepath.Join(dir, "probe.exe"))
	run.Dir = dir
	if got, err := run.CombinedOutput(); err != nil || bytes.Count(got, []byte("<nil>")) != 6 {
		t.Fatalf("%v: %s", err, got)
	}
	for _, profile := range []string{"go.prof", "scalar.prof"} {
		top := goCommand(t, dir, nil, "tool", "pprof", "-symbolize=force", "-top", "-files", "probe.exe", profile)
		if found := regexp.MustCompile(`Probe\.\w+\n`).FindAllString(top, 2); !slices.Equal(slices.Sorted(slices.Values(found)), []string{"Probe.roots\n", "Probe.slow\n"}) {
			t.Errorf("%s:\n%s", profile, top)
		}
	}
}

func TestMarksLeaveCoverageReadable(t *testing.T) {
	const first = `
  first : Integer, Integer -> [Device] Integer
  first (dst) (gid) = device-store dst gid (real-to-int (quick (slow (real-from-int gid) gid)))
`
	generated := emitProbe(t, slowAndQuick+first)
	generated["main_test.go"] = []byte("package main\n\nimport \"testing\"\n\nfunc TestNothing(*testing.T) {}\n")
	dir := writeModule(t, generated)
	goCommand(t, dir, nil, "test", "-coverprofile", "cover.out")
	goCommand(t, dir, nil, "tool", "cover", "-html", "cover.out", "-o", "cover.html")
	if report := goCommand(t, dir, nil, "tool", "cover", "-func", "cover.out"); strings.Count(report, "Kernel_Scalar") != 2 {
		t.Error(report)
	}
}
