package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/typed"
)

// declareNames makes a symbol for each name that the chapter declares.
func (ch *Chapter) declareNames() {
	for _, decl := range ch.Decls {
		switch {
		case decl.Value != nil:
			ch.declareValue(decl)
		case decl.Type != nil:
			ch.declareType(decl.Type, decl.Prose)
		case decl.Effect != nil:
			for _, op := range decl.Effect.Ops {
				sym := ch.declare(values, op.Name)
				sym.signature = op.Type
				sym.refusal = fmt.Sprintf("it belongs to the effect %s, which a kernel cannot perform", decl.Effect.Name.Value)
			}
		}
	}
	for _, decl := range ch.Decls {
		for _, name := range decl.Broken {
			ch.declareBroken(values, name)
			ch.declareBroken(types, name)
		}
	}
}

// declareBroken keeps the uses of a faulty declaration from being faults too.
func (ch *Chapter) declareBroken(in space, name syntax.Token) {
	if in(ch)[name.Value] == nil {
		ch.declare(in, name).typ = invalid
	}
	in(ch)[name.Value].broken = true
}

// declare returns a new symbol, which is entered under its name unless that is taken.
func (ch *Chapter) declare(in space, name syntax.Token) *symbol {
	sym := &symbol{name: name.Value, pos: ch.At(name), chapter: ch}
	if first := in(ch)[sym.name]; first != nil {
		ch.errorf(sym.pos, "%s is defined twice", sym.name).Suggest("rename or remove one of them").
			Note(first.pos, "the first definition is here")
	} else {
		in(ch)[sym.name] = sym
	}
	return sym
}

// declareValue joins a signature and its equation in one symbol. In a built-in chapter, a section
// called Private hides its names, and one called "Refused: why" holds what has no translation.
func (ch *Chapter) declareValue(decl *syntax.Decl) {
	value := decl.Value
	switch pos := ch.At(value.Name); {
	case value.Type != nil && value.Params != nil:
		ch.errorf(pos, "a definition with parameters cannot share the line of its signature")
	case value.Type == nil && value.Body == nil:
		ch.errorf(pos, "%s has neither a type nor a value", value.Name.Value).Suggest("continue with : and its type, or = and its value")
		decl.Broken = []syntax.Token{value.Name}
		return
	}
	sym := ch.values[value.Name.Value]
	if sym == nil || value.Type != nil && sym.signature != nil || value.Body != nil && sym.equation != nil {
		if sym != nil && value.Type == nil && sym.doubled {
			return
		}
		if sym != nil {
			sym.doubled = true
		}
		sym = ch.declare(values, value.Name)
	}
	if value.Type != nil {
		sym.signature = value.Type
	}
	sym.prose = strings.TrimSpace(sym.prose + "\n" + decl.Prose)
	if value.Body != nil && ch.values[sym.name] == sym {
		sym.equation = value
		sym.def = &typed.Def{Name: sym.name, Pos: sym.pos, Prose: sym.prose, Chapter: ch.Typed}
		ch.defs, ch.Typed.Defs = append(ch.defs, sym), append(ch.Typed.Defs, sym.def)
	}
	if ch.Typed.Builtin {
		sym.private = strings.HasPrefix(decl.Section, "Private")
		if reason, ok := strings.CutPrefix(decl.Section, "Refused: "); ok {
			sym.refusal = reason
		}
	}
}

func (ch *Chapter) declareType(decl *syntax.TypeDecl, prose string) {
	sym := ch.declare(types, decl.Name)
	sym.decl = decl
	ch.typeDecls = append(ch.typeDecls, sym)
	if decl.Unit != nil || decl.Family != nil {
		ch.declareUnit(sym)
		return
	}
	data := &typed.Data{Decl: &typed.DataDecl{Name: sym.name, Pos: sym.pos, Prose: strings.TrimSpace(prose)}}
	for _, word := range decl.Params {
		param := &typed.TypeParam{Name: word.Token.Value}
		ch.mention(ch.At(word.Token), param)
		data.Decl.Params, data.Args = append(data.Decl.Params, param), append(data.Args, param)
	}
	sym.typ, sym.params = data, data.Decl.Params
	addCtor := func(owner *symbol) {
		owner.ctor = &typed.Ctor{Name: owner.name, Decl: data.Decl, Index: len(data.Decl.Ctors)}
		owner.typ, owner.params = data, sym.params
		data.Decl.Ctors, sym.ctors = append(data.Decl.Ctors, owner.ctor), append(sym.ctors, owner)
	}
	if decl.Record {
		addCtor(sym)
	}
	for _, ctor := range decl.Ctors {
		addCtor(ch.declare(values, ctor.Name))
	}
}

func (ch *Chapter) declareUnit(sym *symbol) {
	sym.typ = &unit{name: sym.name, under: typed.Integer}
	addCtor := func(name syntax.Token, scale int64) {
		ctor := ch.declare(values, name)
		ctor.scale, ctor.typ = scale, &typed.Func{Params: []typed.Type{typed.Integer}, Result: sym.typ}
		sym.ctors = append(sym.ctors, ctor)
	}
	addCtor(sym.decl.Name, 1)
	base := sym.decl.Family
	if base != nil && !slices.ContainsFunc(sym.decl.Scales, func(s *syntax.Scale) bool { return s.Name.Value == base.Value }) {
		addCtor(*base, 1)
	}
	for _, scale := range sym.decl.Scales {
		addCtor(scale.Name, max(ch.integer(scale.Factor, false), 1))
	}
}

// defineTypes fills in what each type of the chapter is made of.
func (ch *Chapter) defineTypes() {
	for _, sym := range ch.typeDecls {
		scope := &typeScope{Chapter: ch, params: sym.params}
		if term := sym.decl.Unit; term != nil {
			under := scope.term(term)
			if _, ok := resolve(under).(typed.Basic); !ok {
				ch.errorf(ch.Over(term.Span), "a unit is made from Integer or Real, not from %s", under)
				under = invalid
			}
			u := sym.typ.(*unit)
			u.under, u.written = resolve(under), under
			sym.ctors[0].typ.(*typed.Func).Params[0] = under
		}
		for _, field := range sym.decl.Fields {
			if fieldIndex(sym.ctor, field.Name.Value) >= 0 {
				ch.errorf(ch.At(field.Name), "%s has two fields called %s", sym.name, field.Name.Value)
			}
			sym.addField(field.Name.Value, scope.typ(field.Type))
		}
		for i, ctor := range sym.decl.Ctors {
			for j, field := range ctor.Fields {
				sym.ctors[i].addField(strconv.Itoa(j), scope.typ(field))
			}
			if owner := sym.ctors[i]; owner.fields != nil {
				owner.typ = &typed.Func{Params: owner.fields, Result: sym.typ}
			}
		}
	}
}

func (sym *symbol) addField(name string, t typed.Type) {
	sym.fields = append(sym.fields, t)
	sym.ctor.Fields = append(sym.ctor.Fields, typed.CtorField{Name: name})
}

// finishTypes erases the units and bounds of fields, now that all units are known.
func (ch *Chapter) finishTypes() {
	for _, sym := range ch.typeDecls {
		for _, owner := range sym.ctors {
			for i, t := range owner.fields {
				owner.ctor.Fields[i].Type = settle(t, true)
			}
		}
	}
}

// maxTypes is how many types a chapter may declare. Each is searched for in all that it contains.
const maxTypes = 1000

func (ch *Chapter) markRecursiveTypes() {
	if len(ch.typeDecls) > maxTypes {
		ch.errorf(ch.typeDecls[maxTypes].pos, "a chapter may declare at most %d types", maxTypes).Suggest("move some to a chapter that it cites")
		return
	}
	for _, sym := range ch.typeDecls {
		if data, ok := sym.typ.(*typed.Data); ok {
			data.Decl.Recursive = slices.ContainsFunc(reach(data.Decl, contents), func(inner *typed.DataDecl) bool {
				return slices.Contains(contents(inner), data.Decl)
			})
		}
	}
}

// contents returns the declarations that the fields of decl name.
func contents(decl *typed.DataDecl) (inner []*typed.DataDecl) {
	var visit func(typed.Type) typed.Type
	visit = func(t typed.Type) typed.Type {
		if data, ok := t.(*typed.Data); ok {
			inner = append(inner, data.Decl)
		}
		return typed.MapParts(t, visit)
	}
	for _, ctor := range decl.Ctors {
		for _, field := range ctor.Fields {
			visit(field.Type)
		}
	}
	return inner
}

func fieldIndex(ctor *typed.Ctor, name string) int {
	return slices.IndexFunc(ctor.Fields, func(field typed.CtorField) bool { return field.Name == name })
}

func (ch *Chapter) defineSignatures() {
	for _, sym := range ch.values {
		switch {
		case sym.signature != nil:
			scope := &typeScope{Chapter: ch, open: true}
			sym.typ, sym.params = scope.typ(sym.signature), scope.params
			if sym.signature.Result == nil {
				sym.effects = effectNames(sym.signature.Terms[0])
			}
			_, primitive := primitives[sym.name]
			if excused := sym.refusal != "" || sym.broken || primitive && ch.Typed.Builtin; sym.equation == nil && !excused {
				ch.errorf(sym.pos, "%s has a signature but no definition", sym.name).Suggest("define it on the next line, spelt the same")
			}
		case sym.broken:
			sym.typ = invalid
		case sym.equation != nil:
			sym.typ = unknownFunc(len(sym.equation.Params))
		}
	}
}
