package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// These functions lower one definition of a [codex.Survey], whose chapter may have faults elsewhere.

func chapterIn(dialect codex.Dialect) *chapter {
	return newChapter(widthsOf(&typed.Program{WideIntegers: dialect.Wide, WideReals: dialect.Wide}), typed.Watches{})
}

// EntryOf describes def for an editor, if it is an entry and has no fault.
func EntryOf(def *typed.Def, dialect codex.Dialect) (Entry, bool) {
	if def == nil || def.Chapter.Builtin || !slices.Contains(entryDefs(def.Chapter), def) {
		return Entry{}, false
	}
	c := chapterIn(dialect)
	entry, overrun := c.lowerEntry(def)
	if overrun != nil || c.faults.Err() != nil {
		return Entry{}, false
	}
	entry.Chapter = &ir.Chapter{Name: def.Chapter.Title}
	return describe(entry), true
}

// ValueOf spells def's value as Codex for an editor, if it is a constant that a list could hold, or such a list.
func ValueOf(def *typed.Def, dialect codex.Dialect) (value string, ok bool) {
	if def == nil || def.Device || len(def.Params) > 0 {
		return "", false
	}
	k := chapterIn(dialect).kernelFor(def)
	k.faults.Guard(def.Pos, func() { // which also catches an overrun
		if v := k.fold(); v != nil {
			value, ok = k.spellValue(v, k.ownCall().resolve(def.Result)), !isFunction(def.Result)
		}
	})
	return value, ok
}

// kernelFor returns a kernel in which to fold a definition that has no parameters.
func (c *chapter) kernelFor(def *typed.Def) *kernel {
	return &kernel{chapter: c, def: def, entry: &ir.Entry{}, bound: map[signature]*helper{}, open: map[signature]bool{}}
}

func (k *kernel) ownCall() call {
	return call{instance: instance{k.def, slices.Repeat([]typed.Type{typed.Integer}, len(k.def.TypeParams))}, pos: k.def.Pos}
}

// fold returns the value of the kernel's definition, or nil if that is refused or not constant.
func (k *kernel) fold() value {
	f := &function{kernel: k, def: k.def, fn: &ir.Func{}, block: &ir.Block{}, folding: true}
	if v := f.inlineDef(k.ownCall(), use{}); v != nil && k.allConstant(v) && k.faults.Err() == nil {
		return v
	}
	return nil
}

func isFunction(t typed.Type) bool {
	_, ok := t.(*typed.Func)
	return ok
}

// maxSpelt is how many elements of a list are spelt.
const maxSpelt = 16

func (k *kernel) spellValue(v value, t typed.Type) string {
	switch v := v.(type) {
	case scalar:
		n, _ := constant(v.expr)
		return spellScalar(n, v.expr.ResultType())
	case list:
		var elems []string
		for i := range min(v.length, maxSpelt) {
			elems = append(elems, k.spellValue(k.fill(v.zero, v.row(i)), t.(*typed.List).Elem))
		}
		if v.length > maxSpelt {
			elems = append(elems, "… "+strconv.Itoa(v.length)+" in all")
		}
		return "[" + strings.Join(elems, ", ") + "]"
	case record:
		if data, ok := t.(*typed.Data); ok {
			return k.spellData(v, data)
		}
	}
	return "…"
}

func (k *kernel) spellData(r record, t *typed.Data) string {
	ctor := t.Decl.Ctors[0]
	if len(t.Decl.Ctors) > 1 {
		tag, _ := constant(r.parts[0].(scalar).expr)
		ctor = t.Decl.Ctors[tag]
	}
	parts := make([]string, len(ctor.Fields))
	for i := range parts {
		parts[i] = k.spellValue(r.parts[firstPart(ctor)+i], t.FieldType(ctor, i))
	}
	switch {
	case len(parts) == 0:
		return ctor.Name
	case ctor.Name == "":
		return "(" + strings.Join(parts, ", ") + ")"
	case ctor.Fields[0].Name == "0":
		return ctor.Name + " (" + strings.Join(parts, ") (") + ")"
	}
	for i, field := range ctor.Fields {
		parts[i] = field.Name + " = " + parts[i]
	}
	return ctor.Name + " { " + strings.Join(parts, ", ") + " }"
}

func spellScalar(v ir.Value, t ir.Type) string {
	switch {
	case t.IsInt():
		return strconv.FormatInt(v.Int(), 10)
	case t == ir.Bool && v.Bool():
		return "True"
	case t == ir.Bool:
		return "False"
	}
	bits := 64
	if t == ir.F32 {
		bits = 32
	}
	text := strconv.FormatFloat(v.Real(t), 'f', -1, bits)
	if v.IsFinite(t) && !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
