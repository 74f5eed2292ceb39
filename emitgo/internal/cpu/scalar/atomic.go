package scalar

import (
	"fmt"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// lockedWork is about how many statements could run in the time of an atomic that takes a lock.
const lockedWork = 20

//exhaustive:enforce
var atomicFuncs = map[ir.AtomicOp]string{ir.AtomicAdd: "cxAdd", ir.AtomicExchange: "cxExchange", ir.AtomicSwap: "cxSwap"}

// atomicEndings finish the names of those functions, and of cxLoad.
var atomicEndings = map[ir.Type]string{ir.I32: "Word", ir.I64: "Long"}

func (p *printer) atomic(s *schedule.Compute) {
	n, assign := s.Node, ""
	if old := p.kernel.Olds[n]; old != nil {
		assign = p.declare(old) + " = "
	}
	p.work += lockedWork
	p.guarded(s.Guard, func() {
		p.block(p.inside(n), func() {
			operands, sole := p.operand(n.Args[1]), p.sole(n.Buffer)
			if p.windowed != nil {
				sole = "true"
			}
			if n.Update == ir.AtomicSwap {
				operands = p.operand(n.Args[3]) + ", " + operands
			}
			p.line(fmt.Sprintf("%s%s(&%s[at], %s, %s)", assign, diag.Row(atomicFuncs, n.Update)+atomicEndings[n.Element()], p.memory(n), operands, sole))
		})
	})
}

// sole returns the name of the Boolean that says whether no other worker has a buffer.
func (p *printer) sole(b *graph.Buffer) string {
	if p.soles[b] == "" {
		p.soles[b] = p.name(graph.Ident(b.Name) + "IsOurs")
		p.top = append(p.top, line{depth: 1, text: fmt.Sprintf("%s := t.%s&%#x != 0", p.soles[b], tile.Sole, tile.SoleBit(b.Index))})
	}
	return p.soles[b]
}
