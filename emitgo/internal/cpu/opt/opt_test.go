package opt

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
)

// These tests show that each pass does its work. That no pass changes a result
// is the business of package property.

func optimised(t *testing.T, helpers, value string) Kernel {
	t.Helper()
	k, err := Optimise(irtest.Storing(t, helpers, value), nil)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// perThread counts the nodes that match among those computed for every thread.
func perThread(k Kernel, match func(*graph.Node) bool) (count int) {
	seen := map[*graph.Node]bool{}
	var visit func(n *graph.Node)
	visit = func(n *graph.Node) {
		if seen[n] || n.Depth() < k.Inner {
			return
		}
		if seen[n] = true; match(n) {
			count++
		}
		n.Operands(visit)
	}
	k.Device.Operands(visit)
	return count
}

func is(op ir.Op) func(*graph.Node) bool { return func(n *graph.Node) bool { return n.Is(op) } }

func kind(kind graph.Kind) func(*graph.Node) bool {
	return func(n *graph.Node) bool { return n.Kind == kind }
}

func TestRowsAreFound(t *testing.T) {
	for value, want := range map[string]string{
		"gid * 3":                             "0",
		"gid / 4":                             "0",
		"gid / 640 + int-rem gid 640":         "640",
		"bit-shr gid 9 + bit-and gid 511":     "512",
		"gid / 64 + gid / 800 + gid / 480000": "800",
		"gid / n + int-mod gid n":             "uniforms[0]",
		"gid / (n * n) + int-rem gid (n * n) / n + int-rem gid n": "uniforms[0]",
		"block-idx-x": "workgroup[0]",
		"(block-idx-x * block-dim-x + thread-idx-x) / n": "uniforms[0]",
	} {
		k := optimised(t, "", value)
		if got := (graph.Names{}).Of(k.Columns); got != want {
			t.Errorf("%s: a row has %s columns, want %s", value, got, want)
		}
		if n := perThread(k, is(ir.Div)); n > 0 && want != "0" && want != "800" {
			t.Errorf("%s: each thread still divides %d times", value, n)
		}
	}
}

const blur = `
  blur : Integer, Integer, Integer, Integer, Integer -> [Device] Integer
  blur (src) (at) (shift) (i) (sum) = if i >= 9 then sum else act
    word <- device-load src (at + real-to-int (real-sqrt (real-from-int i) * 3.0))
    blur src at shift (i + 1) (sum + bit-shr word shift)
  end`

func TestPasses(t *testing.T) {
	tooLongToUnroll := strings.Replace(blur, ">= 9", ">= 900", 1)
	for _, c := range []struct {
		name, helpers, value string
		match                func(*graph.Node) bool
		want                 int
	}{
		{"what is uniform is hoisted", "", "gid + real-to-int (real-sqrt (real-from-int n))", is(ir.Sqrt), 0},
		{"a row's work is hoisted", "", "gid + real-to-int (real-sqrt (real-from-int (gid / 64)))", is(ir.Sqrt), 0},
		{"a column's work is tabulated", "", "gid / 64 + real-to-int (real-sqrt (real-from-int (int-rem gid 64)))", is(ir.Sqrt), 0},
		{"a turn's work is tabulated", blur, "blur src gid 0 0 0", is(ir.Sqrt), 0},
		{"a counted loop loses its variable", blur, "blur src gid 0 0 0", kind(graph.Var), 1},
		{"like loops share their loads", blur, "blur src gid 0 0 0 + blur src gid 8 0 0", kind(graph.Load), 1},
		{"loops that share nothing stay apart", blur, "blur src gid 0 0 0 + blur src (gid * gid) 8 0 0", kind(graph.Run), 2},
		{"a loop that needs another stays apart", tooLongToUnroll, "blur src gid 0 0 (blur src gid 8 0 0)", kind(graph.Run), 2},
		{
			"like arms are merged",
			"  curve : Integer -> Integer\n  curve (x) = ((x * x / 7 + x) * x / 7 + x) * x / 7",
			"if gid < n then curve (gid + n) else curve (n - gid)", kind(graph.MulHigh), 3,
		},
		{
			"a sentinel is not tested twice",
			"  hit : Integer, Integer -> Integer\n  hit (x) (n) = if x * x > n then 0 - 1 else x * n",
			"let t = hit gid n in if t < 0 then 7 else t * t", func(n *graph.Node) bool { return n.Is(ir.Select) && n.Type == ir.I32 }, 1,
		},
		{"a small quotient needs no wide product", "", "bit-and gid 255 / 7", kind(graph.MulHigh), 0},
		{"a test for evenness needs no quotient", "", "if int-rem (gid * n) 2 == 0 then 3 else 5", is(ir.Shr), 0},
		{"a root of squares needs no guard", "", "let x = real-from-int gid - 9.0 in real-to-int (real-min (real-sqrt (x * x)) 9.0)", is(ir.Max), 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := perThread(optimised(t, c.helpers, c.value).For(Vector), c.match); got != c.want {
				t.Errorf("each thread has %d such nodes, want %d", got, c.want)
			}
		})
	}
}

func TestUnrolling(t *testing.T) {
	const helpers = `
  octaves : Integer, Integer, Integer, Integer -> Integer
  octaves (x) (turns) (i) (sum) = if i >= turns then sum else octaves (x * x + i) turns (i + 1) (sum + x / 7)

  layers : Integer, Integer, Integer, Integer -> Integer
  layers (x) (y) (i) (top) = if i >= 4 then top else layers x y (i + 1) (if y > octaves (x + i) 5 0 0 then i else top)

  marks : Integer, Integer -> [Device] Integer
  marks (dst) (i) = if i >= 3 then 0 else marks dst (device-store dst i i + 1)`
	for _, c := range []struct {
		name, value    string
		vector, scalar int // the loops that each thread is left with
	}{
		{"a column's part of each turn is shared", "layers (int-rem gid 64) (gid / 64) 0 0", 0, 0},
		{"with nothing to share, only scalar code gains", "layers gid n 0 0", 2, 0},
		{"a long loop stays", "octaves gid 1000 0 0", 1, 1},
		{"so does one of unknown length", "octaves gid n 0 0", 1, 1},
		{"and one that stores", "marks src 0", 1, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := optimised(t, helpers, c.value)
			for target, want := range []int{Vector: c.vector, Scalar: c.scalar} {
				if got := perThread(k.For(Style(target)), kind(graph.Run)); got != want {
					t.Errorf("target %d has %d loops, want %d", target, got, want)
				}
			}
		})
	}
}

func TestStoresInBothArmsBecomeOne(t *testing.T) {
	k := optimised(t, "", "if gid < n then device-store dst gid 1 else device-store dst gid 2")
	if guarded := perThread(k, func(n *graph.Node) bool { return len(n.Guard) > 0 }); guarded != 0 {
		t.Errorf("%d stores still have a guard", guarded)
	}
}

func TestALoopIsKeptThoughItsResultIsKnown(t *testing.T) {
	for _, result := range []string{"5", "y", "y * 7"} {
		k := optimised(t, "  spin : Integer, Integer -> Integer\n  spin (x) (y) = if x == 0 then "+result+" else spin (x * 3) y", "spin gid n")
		if loops := perThread(k, kind(graph.Run)); loops != 1 {
			t.Errorf("with the result %s, %d loops are left, want the one that may never end", result, loops)
		}
	}
}

func TestTooLargeToInline(t *testing.T) {
	var helpers strings.Builder
	helpers.WriteString("  f0 : Integer -> Integer\n  f0 (x) = x * x + 1\n")
	for i := 1; i <= 40; i++ {
		fmt.Fprintf(&helpers, "  f%d : Integer -> Integer\n  f%[1]d (x) = f%d (f%[2]d x)\n", i, i-1)
	}
	if _, err := Optimise(irtest.Storing(t, helpers.String(), "f40 gid"), nil); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}

// The host would convert 3e9 with no clamp, and so run no thread.
func TestOnlyALimitOfIntegersIsLeftToTheHost(t *testing.T) {
	const chapter = `Chapter: Probe
  cites Gpu chapter DeviceEffect

  probe : Integer, Integer, Real, Integer -> [Device] Integer
  probe (dst) (n) (r) (gid) = if gid < %s then device-store dst gid (n + real-to-int r) else 0
`
	for limit, want := range map[string]bool{"n": true, "real-to-int r": false} {
		k, err := Optimise(irtest.Entry(t, fmt.Appendf(nil, chapter, limit)), nil)
		if err != nil {
			t.Fatal(err)
		}
		if clipped := k.Threads.Is(ir.Min); clipped != want {
			t.Errorf("the host clips the threads to %s: %t, want %t", limit, clipped, want)
		}
	}
}
