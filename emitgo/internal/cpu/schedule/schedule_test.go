package schedule

import (
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
)

// outline shows the structure of stmts, with their roots and their use of memory.
func outline(stmts []Stmt) string {
	var parts []string
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *Sweep:
			if s.Counter.Range.Hi == 0 {
				parts = append(parts, outline(s.Body))
			} else {
				parts = append(parts, "each{"+outline(s.Body)+"}")
			}
		case *Branch:
			parts = append(parts, "if{"+outline(s.Then)+"}{"+outline(s.Else)+"}")
		case *Repeat:
			var tests []string
			for _, test := range s.Tests {
				tests = append(tests, outline(test.Stmts))
			}
			parts = append(parts, "loop("+strings.Join(tests, ")(")+"){"+outline(s.Body)+"}")
		case *Clear:
			parts = append(parts, "clear")
		case *Compute:
			name := map[graph.Kind]string{graph.Load: "load", graph.Store: "store"}[s.Node.Kind]
			if s.Node.Is(ir.Sqrt) {
				name = "sqrt"
			}
			if name != "" {
				parts = append(parts, name+strings.Repeat("?", len(s.Guard)))
			}
		}
	}
	return strings.Join(parts, " ")
}

const helpers = `
  root : Integer -> Integer
  root (x) = real-to-int (real-sqrt (real-from-int x))

  march : Integer, Integer -> Integer
  march (x) (i) = if x > 999 then i else if root x == 7 then 0 else march (x + root (x * x)) (i + 1)

  rounds : Integer -> [Device] Integer
  rounds (i) = if i == 0 then 0 else act
    a <- shared-store-u32 (thread-idx-x * 4) i
    b <- sync-threads
    rounds (i - 1)
  end`

func TestPlacement(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"once a tile", "gid + root n", "sqrt each{store}"},
		{"once a row", "gid + root (gid / 64)", "each{sqrt each{store}}"},
		{"once a column", "gid / 64 + root (int-rem gid 64)", "each{sqrt} each{each{store}}"},
		{"a cheap choice is no branch", "if gid < n then gid + 1 else 0", "each{store}"},
		{"work sinks to the arm that needs it", "let r = root gid in if gid < n then r else 0", "each{if{sqrt}{} store}"},
		{"work for both arms stays outside", "let r = root gid in if gid < n then r else r * r", "each{sqrt store}"},
		{"a branch guards its store", "if gid < n then device-store src gid 1 else 0", "each{if{store}{} store}"},
		{"each test comes as soon as it can", "march gid 0", "each{loop()(sqrt){sqrt} store}"},
		{"a loop with a barrier runs around the threads", "rounds n", "each{clear loop(){if{each{load store}}{each{store}}} each{load store}}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			k, err := opt.Optimise(irtest.Storing(t, helpers, c.value), nil)
			if err != nil {
				t.Fatal(err)
			}
			if got := outline(New(k.For(opt.Vector), opt.Vector).Body); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
