package scalar

import (
	"fmt"
	"strconv"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// realLoads returns the loads that are only ever taken as reals. Those go straight to a register for reals.
func realLoads(live []*graph.Node) map[*graph.Node]bool {
	reals := map[*graph.Node]bool{}
	for _, n := range live {
		reals[n] = n.Kind == graph.Load && n.Buffer.Owner != graph.Private && n.IsOrdinary()
	}
	for _, n := range live {
		if !n.Is(ir.FromBits) && n.Kind != graph.Wait {
			n.Operands(func(operand *graph.Node) { delete(reals, operand) })
		}
	}
	return reals
}

// typeName returns the type of the variable for n.
func (p *printer) typeName(n *graph.Node) string {
	if p.reals[n] {
		return "float" + width(n.Type)
	}
	return typeNames[n.Type]
}

// A memory is a buffer, as a slice of one type.
type memory struct {
	*graph.Buffer
	element ir.Type
	reals   bool
	short   bool // it ends where byte addresses do
}

// memory returns the name of the slice that an access uses, which is declared at the top of the function.
func (p *printer) memory(n *graph.Node) string {
	m := memory{n.Buffer, n.Element(), p.reals[n], n.Buffer.Owner == graph.Dispatch && !n.Half && n.Address() != n.Args[0]}
	if p.memories[m] != "" {
		return p.memories[m]
	}
	ident, value := graph.Ident(m.Name), fmt.Sprintf("t.buffers[%d]", m.Index)
	if m.short {
		value = fmt.Sprintf("%s[:min(len(%[1]s), %#x)]", value, tile.MaxAddressed)
	}
	switch {
	case m.Owner == graph.Private:
		ident, value = n.Origin.Ident()+"Kept", fmt.Sprintf("[%d]%s{}", ir.MaxWorkgroup, typeNames[m.element])
	case m.reals && m.element == ir.I64:
		value = "cxPairs[float64](" + value + ")"
	case m.element == ir.I64:
		value = "cxPairs[int64](" + value + ")"
	case m.reals:
		value = "cxFloats(" + value + ")"
	}
	p.memories[m] = p.name(ident)
	p.top = append(p.top, line{depth: 1, text: p.memories[m] + " := " + value})
	return p.memories[m]
}

// inside returns the head of an if that leaves the index of an access in at, and tests it.
func (p *printer) inside(n *graph.Node) string {
	if long := graph.Unclamped(n.Args[0]); long.Type == ir.I64 {
		return fmt.Sprintf("if at := %s; at < uint64(len(%s))", p.unsignedOperand(long), p.memory(n))
	}
	index := p.unsignedOperand(n.Address())
	if n.Address() != n.Args[0] {
		index += " & 0x3fffffff"
	}
	return fmt.Sprintf("if at := uint(%s); at < uint(len(%s))", index, p.memory(n))
}

// unchecked spells the word of an access that is known to be there, or else returns "".
func (p *printer) unchecked(n *graph.Node) string {
	if n.Buffer.Owner == graph.Private {
		return fmt.Sprintf("%s[%s]", p.memory(n), p.operand(n.Args[0]))
	}
	return p.windowed[n]
}

// half spells the buffer and the index of an access of a half.
func (p *printer) half(n *graph.Node) (buffer, index string) {
	at := graph.Unclamped(n.Args[0])
	if index = p.operand(at); at.Kind == graph.Const {
		index = "int32(" + index + ")"
	}
	return p.memory(n), index
}

func (p *printer) load(n *graph.Node) {
	if n.Half {
		buffer, index := p.half(n)
		p.define(n, atom(fmt.Sprintf("int32(cxLoadHalf(%s, %s))", buffer, index)))
		return
	}
	if word := p.unchecked(n); word != "" {
		p.define(n, atom(word))
		return
	}
	name := p.declare(n)
	word := p.memory(n) + "[at]"
	if n.Buffer.Atomic {
		word = "cxLoad" + atomicEndings[n.Type] + "(&" + word + ")"
	}
	p.block(p.inside(n), func() { p.line(name + " = " + word) })
}

func (p *printer) store(n *graph.Node) {
	if word := p.unchecked(n); word != "" {
		p.assign(word, n.Args[1])
		return
	}
	if n.Half {
		buffer, index := p.half(n)
		p.storeIf(n, fmt.Sprintf("if at := %s >> 1; uint64(at) < uint64(len(%s))", index, buffer), fmt.Sprintf("*cxHalf(%s, %s)", buffer, index))
		return
	}
	p.storeIf(n, p.inside(n), p.memory(n)+"[at]")
}

// storeIf stores to a place under the head of an if, which tests that it is there.
func (p *printer) storeIf(n *graph.Node, head, place string) {
	p.block(head, func() {
		switch value := n.Args[1]; {
		case !n.Half:
			p.line(place + " = " + p.operand(value))
		case value.Kind == graph.Const:
			p.line(fmt.Sprintf("%s = %d", place, uint16(value.Value)))
		default:
			p.line(place + " = uint16(" + p.operand(value) + ")")
		}
		if n.Buffer.Owner == graph.Workgroup && !p.kernel.Entry.SharedProven {
			stray := p.operand(n.Args[0])
			if p.otherwise(); n.Half {
				stray += " >> 1"
			}
			p.line("t.strays[0] = " + stray)
			p.line("return")
		}
	})
}

func (p *printer) clear(s *schedule.Clear) {
	words := strconv.Itoa(int(s.Words))
	if s.Seats {
		words = "int(t." + tile.Columns + ")"
	}
	p.line(fmt.Sprintf("clear(t.buffers[%d][:min(len(t.buffers[%[1]d]), %s)])", s.Buffer.Index, words))
}
