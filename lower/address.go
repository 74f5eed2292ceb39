package lower

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// An address is one of the entry's buffers, which is part of its shape, and an offset, which is a scalar.
// So it never leaves its buffer, and nothing is left of it in the IR but the arithmetic on indices.
type address struct {
	*ir.Buffer
	offset ir.Expr  // in bytes; nil for the buffer as the entry was given it
	access diag.Pos // a load or store that makes it a buffer
}

// moved returns a + b or a - b, if that is an address.
func (f *function) moved(e *typed.Op, operands []value, s *scope) (address, bool) {
	at := slices.IndexFunc(operands, isAddress)
	if at < 0 || e.Prim != typed.Add && (e.Prim != typed.Sub || at > 0) {
		return address{}, false
	}
	a, bytes := operands[at].(address), f.number(operands[1-at], e.Args[1-at], s)
	switch {
	case a.offset != nil:
		a.offset = apply(operations[e.Prim], f.integer, s.pos(e), a.offset, bytes)
	case e.Prim == typed.Sub:
		a.offset = apply(ir.Neg, f.integer, s.pos(e), bytes)
	default:
		a.offset = bytes
	}
	return a, true
}

func isAddress(v value) bool {
	_, ok := v.(address)
	return ok
}

// computeOnAddress lowers a call of a built-in function of numbers that is given an address. A buffer
// starts at a multiple of a word's size, so the address has the remainder of its offset, and that is all.
func (f *function) computeOnAddress(c call) value {
	a, first := c.args[0].(address)
	if modulus, ok := c.args[len(c.args)-1].(scalar); ok && first && c.def.Name == "int-mod" {
		if n, _ := constant(modulus.expr); n.Int() == int64(ir.Word.Bytes()) || n.Int() == int64(ir.Half.Bytes()) {
			return scalar{expr: apply(ir.And, f.integer, c.pos, f.withOffsets(a).(address).offset, f.intLiteral(int(n)-1))}
		}
	}
	f.refuseAsNumber(c.args[slices.IndexFunc(c.args, isAddress)].(address), c.pos)
	return nil
}

func (f *function) refuseAsNumber(a address, pos diag.Pos) {
	f.params.retract(a.Buffer)
	f.faults.Errorf(pos, "%s is a buffer, so it cannot be used as a number", a.Name).
		Suggest("only bytes can be added to it or taken off; load a word from it, or pass the number as a parameter of its own").
		Note(a.access, "it is used as a buffer here")
}

// withOffsets returns v with an offset for each of its addresses, so that it has one scalar for each Integer.
func (w widths) withOffsets(v value) value {
	switch v := v.(type) {
	case address:
		if v.offset == nil {
			v.offset = w.intLiteral(0)
		}
		return v
	case record:
		v.parts = slices.Clone(v.parts)
		for i, part := range v.parts {
			v.parts[i] = w.withOffsets(part)
		}
		return v
	}
	return v
}

// anyAddress returns the first address that v is or, as a record, holds.
func anyAddress(v value) (a address, found bool) {
	r, _ := v.(record)
	for _, part := range r.parts {
		if a, found = anyAddress(part); found {
			return a, true
		}
	}
	a, found = v.(address)
	return a, found
}

// placeAddresses settles, from the first value that r yields, where it gives addresses. The others must agree.
func (f *function) placeAddresses(v value, pos diag.Pos, r *region) {
	a, found := anyAddress(v)
	if !found {
		a, found = anyAddress(r.result)
	}
	if found && !r.shaped {
		r.result = f.fill(v, f.flatten(r.result))
	} else if found && f.shape(v) != f.shape(r.result) {
		f.faults.Errorf(pos, "an address never leaves its buffer, but one arm gives an address in %s where another does not", a.Name).
			Suggest("to choose between buffers, load or store in each arm").
			Note(a.access, "%s is used as a buffer here", a.Name)
	}
	r.shaped = true
}

func (k *kernel) shape(v value) string {
	var shape strings.Builder
	k.writeShapes(&shape, v)
	return shape.String()
}

// locate evaluates the operands of an access that say where it is, and returns a buffer and an index of units.
// They are an address, for shared memory as a mere number, and then perhaps an index from there.
func (f *function) locate(e *typed.Op, how accessor, s *scope) (b *ir.Buffer, index ir.Expr) {
	var a address
	if how.shared {
		a = address{Buffer: f.sharedMemory(s.pos(e)), offset: f.scalar(e.Args[0], s)}
	} else {
		a = f.address(e.Args[0], s)
	}
	index = f.intLiteral(0)
	if a.offset != nil {
		index = apply(ir.Shr, f.integer, s.pos(e), f.watchAlignment(a, how.unit, s.pos(e)), f.intLiteral(how.unit.Shift()))
		if shift, ok := index.(*ir.Apply); ok {
			f.indexers[shift] = true
		}
	}
	if !how.indexed {
		return a.Buffer, index
	}
	switch further, zero := f.scalar(e.Args[1], s), ir.Expr(f.intLiteral(0)); zero {
	case index:
		index = further
	case further:
	default:
		index = apply(ir.Add, f.integer, s.pos(e), index, further)
	}
	return a.Buffer, index
}

// address evaluates e, which is used as one. A number there may show that a parameter is a buffer.
func (f *function) address(e typed.Expr, s *scope) address {
	switch v := f.value(e, s).(type) {
	case address:
		return v
	case scalar:
		f.strays[f.fn] = append(f.strays[f.fn], stray{v.expr, s.pos(e)})
	}
	return address{Buffer: &ir.Buffer{}}
}
