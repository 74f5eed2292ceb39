package lower_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/lower"
)

// compile compiles the one entry among definitions, whose first line is line 4.
func compile(t *testing.T, definitions string) *eval.Kernel {
	t.Helper()
	text := "Chapter: Test\n  cites Gpu chapter DeviceEffect\nSection: Test" + definitions
	checked, err := codex.LoadFS(fstest.MapFS{"Test.codex": {Data: []byte(text)}}, "Test.codex")
	if err != nil {
		t.Fatal(err)
	}
	lowered, err := lower.Lower(checked)
	if err != nil {
		t.Fatal(err)
	}
	return eval.Compile(lowered.Chapters[0].Entries[0])
}

func line(n int) [3]int { return [3]int{n, 1, 1} }

func TestRun(t *testing.T) {
	for _, test := range []struct {
		name, source string
		dispatch     eval.Dispatch
		want         []int32
	}{{
		name: "a dispatch stops short of its last workgroup's end",
		source: `
  fill : Integer, Integer, Real, Integer -> [Device] Integer
  fill (out) (base) (gain) (gid) = device-store out gid (base + real-to-int (gain * real-from-int gid))`,
		dispatch: eval.Dispatch{Threads: line(5), Workgroup: line(4), Uniforms: []ir.Value{10, ir.FromF32(2.5)}},
		want:     []int32{10, 12, 15, 17, 20, 0, 0, 0},
	}, {
		name: "one worker runs threads in order",
		source: `
  chain : Integer, Integer -> [Device] Integer
  chain (out) (gid) = device-store out gid (device-load out (gid - 1) * 2 + 1)`,
		dispatch: eval.Dispatch{Threads: line(7), Workgroup: line(2), Workers: 1},
		want:     []int32{1, 3, 7, 15, 31, 63},
	}, {
		name: "a loop sets its variables at once, and calls nest",
		source: `
  fib : Integer, Integer, Integer -> Integer
  fib (n) (a) (b) = if n == 0 then a else fib (n - 1) b (a + b)
  fill : Integer, Integer -> [Device] Integer
  fill (out) (gid) = device-store out gid (fib gid (fib 0 0 9) (fib 2 0 1) + fib 3 0 1)`,
		dispatch: eval.Dispatch{Threads: line(7), Workgroup: line(64)},
		want:     []int32{2, 3, 3, 4, 5, 7, 10},
	}, {
		name: "and and or skip what would never end",
		source: `
  spin : Integer -> Boolean
  spin (n) = if n < 2 then n == 1 else spin n
  fill : Integer, Integer -> [Device] Integer
  fill (out) (gid) = device-store out gid ((if gid < 2 & spin gid then 1 else 0) + (if gid > 1 | spin gid then 2 else 0))`,
		dispatch: eval.Dispatch{Threads: line(4), Workgroup: line(64)},
		want:     []int32{0, 3, 2, 2},
	}, {
		name: "a table is zero outside itself",
		source: `
  primes : List Integer = [2, 3, 5]
  fill : Integer, Integer -> [Device] Integer
  fill (out) (gid) = device-store out gid (list-at primes (gid - 1))`,
		dispatch: eval.Dispatch{Threads: line(5), Workgroup: line(64)},
		want:     []int32{0, 2, 3, 5, 0},
	}, {
		name: "indices have three axes",
		source: `
  fill : Integer -> [Device] Integer
  fill (out) = act
    place <- (block-idx-z * 3 + block-idx-y * block-dim-y + thread-idx-y) * 2 + thread-idx-x
    device-store out place (grid-dim-y * 10000 + block-idx-z * 1000 + block-idx-y * 100 + thread-idx-y * 10 + thread-idx-x)
  end`,
		dispatch: eval.Dispatch{Threads: [3]int{2, 3, 2}, Workgroup: [3]int{2, 2, 1}},
		want:     []int32{20000, 20001, 20010, 20011, 20100, 20101, 21000, 21001, 21010, 21011, 21100, 21101, 0, 0},
	}, {
		name: "shared memory starts at zero in each workgroup",
		source: `
  count : Integer, Integer -> [Device] Integer
  count (out) (gid) = device-store out gid (shared-store-u32 8 (shared-load-u32 8 + 1))`,
		dispatch: eval.Dispatch{Threads: line(6), Workgroup: line(3), Workers: 1},
		want:     []int32{1, 2, 3, 1, 2, 3},
	}, {
		name: "whole workgroups meet at a barrier in a helper",
		source: `
  exchange : Integer -> [Device] Integer
  exchange (value) = act
    shared-store-u32 (thread-idx-x * 4) value
    sync-threads
    shared-load-u32 ((block-dim-x - 1 - thread-idx-x) * 4)
  end
  reverse : Integer, Integer -> [Device] Integer
  reverse (out) (gid) = device-store out gid (exchange (gid + 1))`,
		dispatch: eval.Dispatch{Threads: line(5), Workgroup: line(4)},
		want:     []int32{4, 3, 2, 1, 8, 7, 6, 5},
	}} {
		t.Run(test.name, func(t *testing.T) {
			got := make([]int32, len(test.want))
			test.dispatch.Buffers = [][]int32{got}
			if err := compile(t, test.source).Run(t.Context(), test.dispatch); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestEndlessLoop(t *testing.T) {
	kernel := compile(t, `
  spin : Integer -> Integer
  spin (n) = if n < 0 then n else spin n
  fill : Integer, Integer -> [Device] Integer
  fill (out) (gid) = device-store out gid (spin gid)`)
	dispatch := eval.Dispatch{Threads: line(1000), Workgroup: line(64), Buffers: [][]int32{nil}}

	err := kernel.Run(t.Context(), dispatch)
	if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Pos.Line() != 4 {
		t.Errorf("want a fault at the loop on line 4, got: %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if err := kernel.Run(ctx, dispatch); !errors.Is(err, context.Canceled) {
		t.Errorf("want a cancelled run, got: %v", err)
	}
}

func TestCallsThatDouble(t *testing.T) {
	var source strings.Builder
	source.WriteString(`
  fill : Integer, Integer -> [Device] Integer
  fill (out) (gid) = device-store out gid (f60 gid)
  f0 : Integer -> Integer
  f0 (n) = n + 1`)
	for level := range 60 {
		fmt.Fprintf(&source, "\n  f%d : Integer -> Integer\n  f%[1]d (n) = f%d (f%[2]d n)", level+1, level)
	}
	err := compile(t, source.String()).Run(t.Context(), eval.Dispatch{Threads: line(1), Workgroup: line(1), Buffers: [][]int32{nil}})
	if err == nil || !strings.Contains(err.Error(), "calls without a loop") {
		t.Errorf("want the limit on calls, got: %v", err)
	}
}
