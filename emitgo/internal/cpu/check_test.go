package cpu

import (
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// sound returns a kernel with a loop, a table and a store, which both verifiers pass.
func sound(t *testing.T) *schedule.Program {
	const taps = `
  taps : Integer, Integer, Integer -> Integer
  taps (x) (i) (sum) = if i >= 99 then sum else taps x (i + 1) (sum * x + i * i / 7)`
	k, err := opt.Optimise(irtest.Storing(t, taps, "bit-xor (taps gid 0 0) n"), nil)
	testenv.Must(t, err)
	p := schedule.New(k.For(opt.Vector), opt.Vector)
	testenv.Must(t, p.Graph.Check(p.Device))
	testenv.Must(t, p.Check())
	return p
}

func wantFault(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestABrokenGraphIsCaught(t *testing.T) {
	for want, spoil := range map[string]func(p *schedule.Program, store *graph.Node){
		"not a plane's device": func(p *schedule.Program, store *graph.Node) { p.Device = store },
		"hides a dependence":   func(_ *schedule.Program, store *graph.Node) { store.Args[1].Deps = 0 },
		"wrong operands":       func(p *schedule.Program, store *graph.Node) { store.Args[1] = p.Real(1) },
		"used outside its loop": func(p *schedule.Program, store *graph.Node) {
			other := &graph.Loop{Depth: p.Inner + 1}
			v := p.AddVar(other, ir.I32, p.Int(0))
			other.Next = []*graph.Node{v}
			store.Args[1].Args[0].Args[0].Loop.Next[0] = v
		},
	} {
		t.Run(want, func(t *testing.T) {
			p := sound(t)
			spoil(p, p.Device.Args[2])
			wantFault(t, p.Graph.Check(p.Device), want)
		})
	}
}

func TestABrokenScheduleIsCaught(t *testing.T) {
	for want, spoil := range map[string]func(p *schedule.Program, thread *schedule.Sweep){
		"read before it is given": func(_ *schedule.Program, thread *schedule.Sweep) { slices.Reverse(thread.Body) },
		"has 0 statements":        func(_ *schedule.Program, thread *schedule.Sweep) { thread.Body = thread.Body[:len(thread.Body)-1] },
		"has 2 statements": func(_ *schedule.Program, thread *schedule.Sweep) {
			thread.Body = append(thread.Body, thread.Body[len(thread.Body)-1])
		},
		"read before it is filled": func(p *schedule.Program, _ *schedule.Sweep) {
			p.Body = slices.DeleteFunc(p.Body, func(stmt schedule.Stmt) bool {
				s, ok := stmt.(*schedule.Sweep)
				return ok && s.Fills != nil
			})
		},
	} {
		t.Run(want, func(t *testing.T) {
			p := sound(t)
			var thread *schedule.Sweep
			schedule.Walk(p.Body, func(stmt schedule.Stmt) {
				if s, ok := stmt.(*schedule.Sweep); ok && s.Counter == p.Column {
					thread = s
				}
			})
			spoil(p, thread)
			wantFault(t, p.Check(), want)
		})
	}
}
