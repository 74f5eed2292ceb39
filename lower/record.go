package lower

import (
	"fmt"
	"slices"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// This file notes which scalars are a record in the source. Nothing that is computed depends on the notes.

// A record past these sizes has no shape, though those inside it may. WGSL promises 15 levels and 1023 members.
const (
	maxRecordDepth   = 12
	maxRecordScalars = 256
)

// shapes holds the shapes of a chapter's records, variants and lists.
type shapes struct {
	records  ir.Records
	byFields map[shapeKey]*ir.Record
	depths   map[ir.Type]int
	variants map[*typed.DataDecl]*ir.Variant
	lists    map[string]*ir.List
}

// A shapeKey is equal for the uses of a declaration that have fields of the same types.
type shapeKey struct {
	decl   *typed.DataDecl
	fields string
}

func newShapes() shapes {
	return shapes{
		byFields: map[shapeKey]*ir.Record{}, depths: map[ir.Type]int{},
		variants: map[*typed.DataDecl]*ir.Variant{}, lists: map[string]*ir.List{},
	}
}

// tag returns the literal that tells ctor from the other constructors of its variant.
func (c *chapter) tag(ctor *typed.Ctor) ir.Literal {
	decl := ctor.Decl
	if c.variants[decl] == nil {
		v := &ir.Variant{}
		for i, ctor := range decl.Ctors {
			n := c.intLiteral(i)
			v.Tags = append(v.Tags, &ir.Const{Name: joinName(decl.Name, ctor.Name), Pos: decl.Pos, Expr: n, Value: n.Value})
		}
		c.variants[decl] = v
	}
	tag := c.intLiteral(ctor.Index)
	tag.Variant = c.variants[decl]
	return tag
}

// hasFields reports whether any constructor of decl has a field.
func hasFields(decl *typed.DataDecl) bool {
	return slices.ContainsFunc(decl.Ctors, func(ctor *typed.Ctor) bool { return len(ctor.Fields) > 0 })
}

// shapeOf returns the shape of zero, the layout of t, or nil if it has none.
func (s *shapes) shapeOf(t *typed.Data, zero record) *ir.Record {
	if !hasFields(t.Decl) {
		return nil
	}
	r := &ir.Record{Doc: t.Decl.Prose, Pos: t.Decl.Pos, Tuple: t.Decl.Name == ""}
	starts, depth := make([]int, len(zero.parts)+1), 0 // where each part is among the fields
	for i, part := range zero.parts {
		if empty, ok := part.(record); !ok || len(empty.parts) > 0 {
			field, ok := fieldType(part)
			if !ok {
				return nil
			}
			r.Fields = append(r.Fields, ir.Field{Name: zero.labels[i], Type: field})
			r.Scalars, depth = r.Scalars+s.records.Scalars(field), max(depth, s.depths[field]+1)
		}
		starts[i+1] = len(r.Fields)
	}
	if r.Scalars == 0 || r.Scalars > maxRecordScalars || depth > maxRecordDepth {
		return nil
	}
	key := keyOf(t.Decl, r.Fields)
	if s.byFields[key] == nil {
		arguments := argumentNames(t)
		if r.Name = joinName(t.Decl.Name, arguments); r.Tuple {
			r.Name = joinName("Tuple", arguments)
		}
		for _, ctor := range t.Decl.Ctors {
			if first := firstPart(ctor); len(t.Decl.Ctors) > 1 {
				r.Ctors = append(r.Ctors, ir.Ctor{Name: joinName(ctor.Name, arguments), From: starts[first], To: starts[first+len(ctor.Fields)]})
			}
		}
		s.records.Add(r)
		s.byFields[key], s.depths[r.Type] = r, depth
	}
	return s.byFields[key]
}

// fieldType returns the type that a field with this zero has in a shape.
func fieldType(zero value) (ir.Type, bool) {
	if r, ok := zero.(record); ok && r.shape != nil {
		return r.shape.Type, true
	}
	if s, ok := lone(zero); ok {
		return s.ResultType(), true
	}
	return 0, false
}

// lone returns v if it is a scalar, or a variant that is only its tag.
func lone(v value) (ir.Expr, bool) {
	if r, ok := v.(record); ok && r.shape == nil && len(r.parts) == 1 {
		v = r.parts[0]
	}
	s, ok := v.(scalar)
	return s.expr, ok
}

func keyOf(decl *typed.DataDecl, fields []ir.Field) shapeKey {
	var text []byte
	for _, field := range fields {
		text = fmt.Append(append(text, field.Name...), " ", uint32(field.Type), " ")
	}
	return shapeKey{decl, string(text)}
}

// argumentNames returns a word for each of the first few arguments of t, to tell it from the other uses of its declaration.
func argumentNames(t *typed.Data) (names string) {
	const most = 4
	for _, arg := range t.Args[:min(len(t.Args), most)] {
		switch arg := arg.(type) {
		case typed.Basic:
			names = joinName(names, string(arg))
		case *typed.Data:
			if arg.Decl.Name == "" {
				names = joinName(names, "Tuple")
			}
			names = joinName(names, arg.Decl.Name)
		}
	}
	return names
}

// wholes returns the outermost records in v that have a shape, and hold nothing but its scalars.
func (k *kernel) wholes(v value, name string) (wholes []ir.Whole) {
	switch v := v.(type) {
	case record:
		if v.shape != nil && isData(v) {
			return []ir.Whole{{Name: name, Type: v.shape.Type, Parts: k.flatten(v)}}
		}
		for i, part := range v.parts {
			wholes = append(wholes, k.wholes(part, joinName(name, v.labels[i]))...)
		}
	case closure:
		return k.wholes(v.captured, name)
	}
	return wholes
}

// isData reports whether each field of v is a scalar, or an address that has an offset to stand for it.
func isData(v value) bool {
	switch v := v.(type) {
	case record:
		return !slices.ContainsFunc(v.parts, func(part value) bool { return !isData(part) })
	case address:
		return v.offset != nil
	}
	_, ok := v.(scalar)
	return ok
}

// noteWholes tells each variable of v, which are all new, what record it is a part of.
func (k *kernel) noteWholes(v value, name string) {
	for _, whole := range k.wholes(v, name) {
		for _, part := range whole.Parts {
			part.(*ir.Var).Whole = &whole
		}
	}
}

// noteNaming notes that local has just been given a value, which is now held in atoms.
func (f *function) noteNaming(local *typed.Local, given, held value, written bool) {
	if _, captures := given.(closure); captures || f.folding || len(f.records) == 0 {
		return
	}
	note := func(whole ir.Whole, own []*ir.Var) {
		f.fn.Namings = append(f.fn.Namings, &ir.Naming{Whole: whole, Own: own, Written: written, Block: f.block, After: len(f.block.Stmts)})
	}
	if s, ok := lone(given); ok {
		if _, taken := s.(*ir.Var); taken && written {
			note(ir.Whole{Name: local.Name, Type: s.ResultType(), Parts: []ir.Expr{s}}, nil)
		}
		return
	}
	before := f.wholes(given, local.Name)
	for i, whole := range f.wholes(held, local.Name) {
		var own []*ir.Var
		for j, part := range whole.Parts {
			if part != before[i].Parts[j] {
				own = append(own, part.(*ir.Var))
			}
		}
		if written || own != nil {
			note(whole, own)
		}
	}
}

// listOf returns the shape of l, or nil if its elements have none.
func (s *shapes) listOf(l list) *ir.List {
	elem, ok := l.zero.(record)
	if !ok || elem.shape == nil {
		return nil
	}
	var key []byte
	for _, table := range l.tables {
		key = fmt.Appendf(key, "%p ", table)
	}
	key = fmt.Append(key, uint32(elem.shape.Type))
	if s.lists[string(key)] == nil {
		s.lists[string(key)] = &ir.List{Name: l.name, Elem: elem.shape.Type, Columns: l.tables}
	}
	return s.lists[string(key)]
}

// keepApart marks the records of fn that have both a part that varies between threads and a variable that does not.
func (u *uniformity) keepApart(fn *ir.Func) {
	check := func(w *ir.Whole) {
		isSteady := func(e ir.Expr) bool { return ir.Has[*ir.Var](ir.Walk(e)) && !u.varies(e) }
		w.Apart = w.Apart || slices.ContainsFunc(w.Parts, u.varies) && slices.ContainsFunc(w.Parts, isSteady)
	}
	for v := range u.varying {
		if v.Whole != nil {
			check(v.Whole)
		}
	}
	for _, n := range fn.Namings {
		check(&n.Whole)
	}
}
