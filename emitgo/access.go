package emitgo

import (
	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

//exhaustive:enforce
var atomicFuncs = map[ir.AtomicOp]string{ir.AtomicAdd: "cxAtomicAdd", ir.AtomicExchange: "cxAtomicExchange", ir.AtomicSwap: "cxAtomicSwap"}

func (s *speller) load(l *ir.Load) jen.Code {
	switch {
	case l.Unit == ir.Half:
		return s.access("cxLoadHalf", l.Buffer, l)
	case l.Unit == ir.Double && l.Buffer.Atomic:
		return s.access("cxAtomicLoadDouble", l.Buffer, l)
	case l.Unit == ir.Double:
		return s.access("cxLoadDouble", l.Buffer, l)
	case l.Buffer.Atomic:
		return s.access("cxAtomicLoad", l.Buffer, l)
	}
	return jen.Id(sized("cxLoad", l.Result.Type)).Call(jen.Id(s.buffers[l.Buffer]), s.expr(l.Index).code)
}

func (s *speller) store(st *ir.Store) jen.Code {
	switch shared := st.Buffer == st.Buffer.Entry.Shared; {
	case shared && st.Unit == ir.Half:
		return s.access("cxStoreSharedHalf", st.Buffer, st)
	case shared:
		return s.access("cxStoreShared", st.Buffer, st)
	case st.Unit == ir.Half:
		return s.access("cxStoreHalf", st.Buffer, st)
	case st.Unit == ir.Double:
		return s.access("cxStoreDouble", st.Buffer, st)
	}
	return jen.Id(sized("cxStore", st.Value.ResultType())).Call(jen.Id(s.buffers[st.Buffer]), s.expr(st.Index).code, s.expr(st.Value).code)
}

func (s *speller) atomic(a *ir.Atomic) jen.Code {
	name := diag.Row(atomicFuncs, a.Op)
	if a.Unit == ir.Double {
		name += "Double"
	}
	return s.access(name, a.Buffer, a)
}

// access spells the call of a support function that takes a buffer and then the operands of stmt, in either width.
func (s *speller) access(name string, b *ir.Buffer, stmt ir.Stmt) jen.Code {
	var operands []term
	for _, e := range ir.Operands(stmt) {
		operands = append(operands, s.expr(e))
	}
	return jen.Id(name).Call(jen.Id(s.buffers[b]), inferable(operands))
}
