package check

import (
	"slices"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/typed"
)

// This file warns of what is valid, but seldom means what its author thinks.

// warnOfStrays warns of lines of code that are dropped as prose. Warnings are not shown
// beside faults, so a fault in the same declaration gets a note.
func (ch *Chapter) warnOfStrays() {
	earliest := slices.Clone(ch.Diagnostics[:min(len(ch.Diagnostics), maxSuggestions)])
	for _, decl := range ch.Decls {
		noted := false
		for _, stray := range decl.Strays {
			if !ch.readsAsCode(stray) {
				continue
			}
			ch.Diagnostics.Warnf(stray.Pos, "this line starts after exactly one space, so it is prose and is dropped").
				Suggest("indent it like the code above it; if it is a comment, end it with a full stop").
				Replace(ch.Source.Span(int(stray.Pos.Start), int(stray.Pos.Start)), stray.Indent)
			for _, fault := range earliest {
				if !noted && !fault.Warning && stray.Within.Start <= fault.Pos.Start && fault.Pos.Start < stray.Within.End {
					fault.Note(stray.Pos, "this line starts after exactly one space, so it is prose")
				}
			}
			noted = true
		}
	}
}

func (ch *Chapter) readsAsCode(stray syntax.Stray) bool {
	if slices.ContainsFunc(stray.Names, func(name string) bool { return ch.peek(values, name) == nil && ch.peek(types, name) == nil }) {
		return false
	}
	if stray.Words == nil {
		return true
	}
	// Names and nothing else are a label, unless they make a whole call.
	head := ch.peek(values, stray.Words[0])
	if head == nil {
		return false
	}
	if fn, ok := resolve(head.typ).(*typed.Func); ok {
		return len(fn.Params) == len(stray.Words)-1
	}
	return len(stray.Words) == 1 && head.effects != nil
}

// warnOfHiddenConstants warns of the names among the parts of patterns that look as if they compared with a constant.
func (b *body) warnOfHiddenConstants(patterns []*syntax.Pattern, nested bool) {
	for _, p := range patterns {
		b.warnOfHiddenConstants(p.Fields, true)
		b.warnOfHiddenConstants(p.Group, nested || len(p.Group) > 1)
		name := p.Tokens[0].Value
		if !p.Name || !nested || b.locals[name] != nil {
			continue
		}
		if sym := b.peek(values, name); sym != nil && sym.isConstant() {
			b.Diagnostics.Warnf(b.Over(p.Span), "%s here is a new name that matches every value, and not the constant %[1]s", name).
				Suggest("to compare, use a guard: … (n) when n == %s; otherwise choose another name", name).
				Note(sym.pos, "the constant is here")
		}
	}
}

func (sym *symbol) isConstant() bool {
	_, isFunc := resolve(sym.typ).(*typed.Func)
	return sym.def != nil && !isFunc && sym.effects == nil
}

// warnOfCutStore warns of device-store out i x * 2, which is valid and stores x.
func (b *body) warnOfCutStore(e *syntax.Expr) {
	atoms, next := e.First.Atoms, e.Rest[0]
	if len(atoms) == 4 && atoms[0].Tokens[0].Value == "device-store" && len(next.Operand.Atoms) == 1 &&
		next.Operand.Atoms[0].Group == nil && operators[next.Operator.Value].level >= sum {
		b.Diagnostics.Warnf(b.At(*next.Operator), "the value to store ends before this %s", next.Operator.Value).
			Suggest("put brackets around the whole value, or around the store if that is what you mean")
	}
}
