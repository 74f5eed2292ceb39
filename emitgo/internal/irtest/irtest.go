// Package irtest makes entries from a few lines of Codex, for tests of what comes after lowering.
package irtest

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/lower"
)

const chapter = `Chapter: Probe
  cites Gpu chapter DeviceEffect
  cites Gpu chapter DeviceMath

%s

  probe : Integer, Integer, Integer, Integer -> [Device] Integer
  probe (dst) (n) (src) (gid) = act
    value <- %s
    device-store dst gid value
  end
`

// Storing returns an entry that stores value at dst[gid]. The value may use the
// helpers, which are definitions, the uniform n and the buffer src.
func Storing(tb testing.TB, helpers, value string) *ir.Entry {
	tb.Helper()
	return Entry(tb, fmt.Appendf(nil, chapter, helpers, value))
}

// Entry returns the last entry of a chapter.
func Entry(tb testing.TB, source []byte) *ir.Entry {
	tb.Helper()
	checked, err := codex.LoadFS(fstest.MapFS{"Probe.codex": {Data: source}}, "Probe.codex")
	if err != nil {
		tb.Fatal(err)
	}
	program, err := lower.Lower(checked)
	if err != nil {
		tb.Fatal(err)
	}
	entries := program.Chapters[0].Entries
	return entries[len(entries)-1]
}
