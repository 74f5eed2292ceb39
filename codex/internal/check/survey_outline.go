package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/survey"
	"github.com/codexgen/codexgen/internal/typed"
)

// outline makes an object of all that the chapter declares, and puts each in its section.
func (p *page) outline() {
	root := p.newObject(p.Title, survey.Chapter, p.TitlePos)
	root.Declaration, root.Prose, root.Extent = "Chapter: "+p.Title, p.Prose, p.Source.Span(0, len(p.Source.Text))
	p.file.Root = root
	typeDecls := p.typeDecls
	for _, decl := range p.Decls {
		switch {
		case decl.Value != nil:
			p.outlineValue(p.values[decl.Value.Name.Value], decl.Value.Name)
		case decl.Type != nil:
			p.outlineType(typeDecls[0], decl.Prose)
			typeDecls = typeDecls[1:]
		case decl.Effect != nil:
			for _, op := range decl.Effect.Ops {
				p.outlineValue(p.values[op.Name.Value], op.Name)
			}
		default:
			p.outlineBroken(decl.Broken)
		}
	}
	for _, words := range p.passages {
		if i := slices.IndexFunc(words, func(w *survey.Word) bool { return w.Declares }); i >= 0 && words[0].Text() != "effect" {
			o := words[i].Object
			o.Extent = cover(o.Extent, extentOf(words))
		}
	}
	p.fillSections()
}

func cover(a, b diag.Pos) diag.Pos {
	return a.File.Span(int(min(a.Start, b.Start)), int(max(a.End, b.End)))
}

func (p *page) fillSections() {
	root := p.file.Root
	section, isPart := root, map[*survey.Object]bool{}
	for _, w := range p.file.Words {
		switch {
		case w.Pos == p.TitlePos:
			w.Declare(root)
		case w.Kind == survey.Section:
			section = p.newObject(w.Text(), survey.Section, w.Pos)
			section.Extent, root.Parts = w.Pos, append(root.Parts, section)
		case w.Declares && !isPart[w.Object]:
			section.Extent, section.Parts = cover(section.Extent, w.Object.Extent), append(section.Parts, w.Object)
			for _, o := range append(slices.Clip(w.Object.Parts), w.Object) {
				isPart[o] = true
			}
		}
	}
}

// declareWord makes the word of a token declare a new object.
func (p *page) declareWord(name syntax.Token, kind survey.Kind) *survey.Object {
	o := p.newObject(name.Value, kind, p.At(name))
	o.Extent = o.Pos
	p.words[o.Pos.Start].Declare(o)
	return o
}

func (p *page) outlineValue(sym *symbol, name syntax.Token) {
	if o := p.symbols[sym]; o != nil {
		p.words[p.At(name).Start].Declare(o)
		return
	}
	o := p.declareWord(name, survey.Constant)
	p.symbols[sym], o.Prose, o.Refusal, o.Def = o, sym.prose, sym.refusal, sym.def
	if _, ok := resolve(sym.typ).(*typed.Func); ok {
		o.Kind = survey.Function
	}
	spelt := cmp.Or[typed.Type](sym.typ, invalid).String()
	if sym.signature != nil {
		spelt = p.spell(sym.signature)
	}
	p.words[o.Pos.Start].Declare(p.value(o, sym.typ, spelt))
}

// spell returns a type as it is written, on one line.
func (p *page) spell(t *syntax.Type) string {
	pos := p.Over(t.Terms[0].Span).To(p.Over(cmp.Or(t.Result, t.Terms[len(t.Terms)-1]).Span))
	return strings.Join(strings.Fields(p.Source.Text[pos.Start:pos.End]), " ")
}

func (p *page) outlineType(sym *symbol, prose string) {
	o := p.declareWord(sym.decl.Name, survey.Type)
	p.symbols[sym], o.Prose = o, prose
	for i, field := range sym.decl.Fields {
		o.Parts = append(o.Parts, p.value(p.declareWord(field.Name, survey.Field), sym.fields[i], p.spell(field.Type)))
	}
	if sym.ctor != nil {
		p.records[sym.ctor.Decl] = o
	}
	for _, ctor := range sym.ctors {
		if p.symbols[ctor] = o; ctor.pos != sym.pos { // A record or a unit is its own constructor.
			part := p.newObject(ctor.name, survey.Constructor, ctor.pos)
			p.symbols[ctor], part.Extent, o.Parts = p.value(part, ctor.typ, ctor.typ.String()), part.Pos, append(o.Parts, part)
			p.words[part.Pos.Start].Declare(part)
		}
	}
}

func (p *page) outlineBroken(names []syntax.Token) {
	for i, name := range names {
		value, typ := p.values[name.Value], p.types[name.Value]
		switch w := p.words[p.At(name).Start]; {
		case w == nil || w.Kind != survey.Unknown:
		case !isCapital(name.Value):
			p.outlineValue(value, name)
		case p.symbols[value] == nil && p.symbols[typ] == nil:
			kind := survey.Constructor
			if i == 0 {
				kind = survey.Type
			}
			o := p.value(p.declareWord(name, kind), nil, "")
			p.symbols[value], p.symbols[typ], p.users[nil] = o, o, append(p.users[nil], o)
		}
	}
}

func isCapital(name string) bool { return 'A' <= name[0] && name[0] <= 'Z' }
