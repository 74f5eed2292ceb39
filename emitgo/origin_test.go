package emitgo

import (
	"bytes"
	"go/format"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
)

// Nearly all the time of this goes in slow. Its lets have names that the optimised code uses too.
const slowAndQuick = `  quick : Real -> Real
  quick (x) =
    let near = real-sin (x * 0.5)
    in let again = real-sin (x * 0.5)
    in if near > 0.25 then near * again + x * near * again * near else real-sqrt (x + again)

  slow : Real, Integer -> Real
  slow (t) (budget) =
    let math = t * 0.75 + 2.0
    in let len = real-sqrt (real-abs math) - math
    in let cx-abs = real-abs len / math
    in let turn4 = real-abs cx-abs + len
    in let größe = if turn4 > 3.0 then real-sqrt (real-sqrt turn4) else 0.0 - turn4 * cx-abs
    in if budget <= 0 then t else slow größe (budget - 1)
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

func TestAProfileFindsTheSlowDefinition(t *testing.T) {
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
		fmt.Print(Probe.Probe(context.Background(), threads, Probe_ProbeArgs{Dst: make([]int32, threads), N: 50_000}))
		pprof.StopCPUProfile()
	}
}
`)
	dir := writeModule(t, generated)
	if got := goCommand(t, dir, nil, "run", "."); strings.Count(got, "<nil>") != 6 {
		t.Fatal(got)
	}
	for _, profile := range []string{"go.prof", "scalar.prof"} {
		if top := goCommand(t, dir, nil, "tool", "pprof", "-top", "-files", "-nodecount=1", profile); !strings.HasSuffix(top, "Probe.slow\n") {
			t.Errorf("%s:\n%s", profile, top)
		}
	}
}
