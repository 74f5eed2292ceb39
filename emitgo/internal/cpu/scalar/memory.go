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
	halves  bool
	short   bool // it ends where byte addresses do
}

// memory returns the name of the slice that an access uses, which is declared at the top of the function.
func (p *printer) memory(n *graph.Node) string {
	m := memory{n.Buffer, n.Element(), p.reals[n], n.Half, n.Buffer.Owner == graph.Dispatch && !n.Half && n.Address() != n.Args[0]}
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
	case m.halves:
		value = "cxHalves(" + value + ")"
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
	if at := n.Args[0]; n.Half { // There may be more than 32 bits count, so a negative index must keep its sign.
		return fmt.Sprintf("if at := uint64(%s); at < uint64(len(%s))", p.indexOfHalf(at), p.memory(n))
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

func (p *printer) indexOfHalf(index *graph.Node) string {
	if i, known := index.Int(); known {
		return strconv.FormatUint(uint64(i), 10)
	}
	return p.operand(index)
}

// checked spells the word or half of an access, under the if that [printer.inside] heads.
func (p *printer) checked(n *graph.Node) string {
	if n.Half {
		return p.memory(n) + "[cxHalfAt(at)]"
	}
	return p.memory(n) + "[at]"
}

func (p *printer) load(n *graph.Node) {
	if word := p.unchecked(n); word != "" {
		p.define(n, atom(word))
		return
	}
	name, word := p.declare(n), p.checked(n)
	if n.Half {
		word = "int32(" + word + ")"
	} else if n.Buffer.Atomic {
		word = "cxLoad" + atomicEndings[n.Type] + "(&" + word + ")"
	}
	p.block(p.inside(n), func() { p.line(name + " = " + word) })
}

func (p *printer) store(n *graph.Node) {
	if word := p.unchecked(n); word != "" {
		p.assign(word, n.Args[1])
		return
	}
	p.block(p.inside(n), func() {
		value, shift := p.operand(n.Args[1]), ""
		if n.Half {
			value, shift = "uint16("+value+" & 0xffff)", " >> 1"
		}
		p.line(p.checked(n) + " = " + value)
		if n.Buffer.Owner == graph.Workgroup && !p.kernel.Entry.SharedProven {
			p.otherwise()
			p.line("t.strays[0] = " + p.operand(n.Args[0]) + shift)
			p.line("return")
		}
	})
}

func (p *printer) clear(s *schedule.Clear) {
	words := strconv.Itoa(int(s.Words))
	if seats := s.Seats; seats != nil {
		words = fmt.Sprintf("int(%d+%d*t.%s+%d*t.%s)", seats.First, seats.PerRow, tile.Rows, seats.PerColumn, tile.Columns)
	}
	p.line(fmt.Sprintf("clear(t.buffers[%d][:min(len(t.buffers[%[1]d]), %s)])", s.Buffer.Index, words))
}
