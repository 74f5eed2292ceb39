package emitgo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
)

// huge returns a chapter whose entry is too large to inline, though up to f17 it runs quickly. Each helper adds twice what the last does.
func huge(t testing.TB, more, value string) []*ir.Chapter {
	var helpers strings.Builder
	helpers.WriteString(more + "  f0 : Integer -> Integer\n  f0 (x) = x + 1\n")
	for i := 1; i <= 60; i++ {
		fmt.Fprintf(&helpers, "  f%d : Integer -> Integer\n  f%[1]d (x) = f%d (f%[2]d x)\n", i, i-1)
	}
	return []*ir.Chapter{irtest.Storing(t, helpers.String(), value).Chapter}
}

func TestTooLargeRunsAsPlainGo(t *testing.T) {
	var warnings []error
	generated, err := emit(Options{Package: "main", Warn: func(w error) { warnings = append(warnings, w) }}, huge(t, "", "f17 gid"), nil)
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Error(), "probe runs as plain scalar Go") {
		t.Fatalf("error %v, warnings %v", err, warnings)
	}
	generated["main.go"] = []byte(`package main

import (
	"context"
	"fmt"
)

func main() {
	dst := make([]int32, 2)
	fmt.Print(Probe.Probe(context.Background(), 2, Probe_ProbeArgs{Dst: dst}), dst)
}
`)
	if got, want := goCommand(t, writeModule(t, generated), nil, "run", "."), "<nil> [131072 131073]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTooLargeWithABarrierIsRefused(t *testing.T) {
	const wait = "  wait : Integer -> [Device] Integer\n  wait (x) = act\n    done <- sync-threads\n    x\n  end\n"
	_, err := emit(Options{Package: "main"}, huge(t, wait, "wait (f17 gid)"), nil)
	if err == nil || !strings.Contains(err.Error(), "probe cannot be split at its barriers, since it is too large") {
		t.Errorf("got %v", err)
	}
}
