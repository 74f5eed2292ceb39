package check

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/survey"
	"github.com/codexgen/codexgen/internal/typed"
)

// A surveyor turns what the checker knows into objects.
type surveyor struct {
	pages   map[*Chapter]*page
	symbols map[*symbol]*survey.Object
	records map[*typed.DataDecl]*survey.Object
	typeOf  map[*survey.Object]typed.Type       // of values
	outer   map[*survey.Object]*survey.Object   // the local that was the innermost when another was bound
	users   map[*survey.Object][]*survey.Object // what a fault in an object spoils. Those of nil have a fault themselves.
}

// A page is one chapter being surveyed.
type page struct {
	*surveyor
	*Chapter // a copy, since lookup leaves traces and the built-in chapters are shared
	file     *survey.File
	passages [][]*survey.Word       // the words of each declaration
	words    map[int32]*survey.Word // by their start
}

// Survey says what each word of the checked chapters means. They must include all that they cite, and the library.
func Survey(chapters []*Chapter) []*survey.File {
	s := &surveyor{
		pages:   map[*Chapter]*page{},
		symbols: map[*symbol]*survey.Object{},
		records: map[*typed.DataDecl]*survey.Object{},
		typeOf:  map[*survey.Object]typed.Type{},
		outer:   map[*survey.Object]*survey.Object{},
		users:   map[*survey.Object][]*survey.Object{},
	}
	var files []*survey.File
	for _, ch := range chapters {
		s.pages[ch] = s.newPage(ch)
		files = append(files, s.pages[ch].file)
	}
	for _, round := range []func(*page){(*page).outline, (*page).readCites, (*page).readMentions, (*page).readRest, (*page).traceFaults} {
		for _, ch := range chapters {
			round(s.pages[ch])
		}
	}
	for _, spoilt := range reach(nil, func(o *survey.Object) []*survey.Object { return s.users[o] })[1:] {
		spoilt.Def = nil
	}
	return files
}

func (s *surveyor) newPage(ch *Chapter) *page {
	p := &page{surveyor: s, Chapter: new(*ch), file: &survey.File{Source: ch.Source}, words: map[int32]*survey.Word{}}
	p.File = new(*ch.File)
	p.Diagnostics, p.used, p.mentions = slices.Clone(p.Diagnostics), nil, slices.Clip(p.mentions)
	p.file.Words, p.passages = ch.Words()
	for _, w := range p.file.Words {
		p.words[w.Pos.Start] = w
	}
	return p
}

func (p *page) newObject(name string, kind survey.Kind, pos diag.Pos) *survey.Object {
	return &survey.Object{Name: name, Kind: kind, Pos: pos, Home: p.file.Root, Builtin: p.Typed.Builtin}
}

// value gives o its type, and the declaration that says so.
func (p *page) value(o *survey.Object, t typed.Type, spelt string) *survey.Object {
	o.Declaration = o.Name
	if t != nil && t != invalid {
		p.typeOf[o], o.Type, o.Declaration = t, spelt, o.Name+" : "+spelt
	}
	return o
}

func (p *page) newLocal(w *survey.Word, t typed.Type, outer *survey.Object) {
	w.Declare(p.value(p.newObject(w.Text(), survey.Local, w.Pos), t, t.String()))
	p.outer[w.Object] = outer
}

func (p *page) readCites() {
	for _, cite := range p.Cites {
		title := p.words[p.At(cite.Tokens[2]).Start] // after the quire and "chapter"
		title.Pos, title.Kind = title.Pos.To(p.At(cite.Tokens[1+len(cite.Title)])), survey.Chapter
		title.Choices = p.builtinChapters
		if cite.Chapter == nil {
			continue
		}
		title.Name(p.pages[cite.Chapter].file.Root)
		for _, name := range cite.Names {
			w := p.words[p.At(name.Token).Start]
			w.Name(p.symbols[p.exported(cite.Chapter, values, w.Text())])
			w.Name(p.symbols[p.exported(cite.Chapter, types, w.Text())])
			w.Choices = func() []survey.Choice { return survey.Choices(p.exports(cite.Chapter, values, types)) }
		}
	}
	var end int32
	p.file.Words = slices.DeleteFunc(p.file.Words, func(w *survey.Word) (inTitle bool) {
		inTitle, end = w.Pos.Start < end, max(end, w.Pos.End)
		return inTitle
	})
}

func (p *page) readMentions() {
	local := func(l *typed.Local) *survey.Object {
		if l == nil {
			return nil
		}
		return p.words[l.Pos.Start].Object
	}
	typeParams := map[*typed.TypeParam]*survey.Object{}
	for _, m := range p.mentions {
		w := p.words[m.pos.Start]
		switch of := m.of.(type) {
		case symbolUse:
			if w.Name(p.symbols[of.sym]); w.Choices == nil {
				w.Choices = func() []survey.Choice { return p.inScope(of.in) }
			}
		case localUse:
			w.Name(local(of.local))
			w.Choices = p.expressions(local(of.innermost))
		case binding:
			if !w.Declares { // A parameter with bounds is bound again when it has been clamped.
				p.newLocal(w, of.typ, local(of.outer))
			}
		case fieldUse:
			nameField(w, p.records[of.record.Decl])
		case *typed.TypeParam:
			if w.Name(typeParams[of]); w.Object == nil {
				w.Declare(p.newObject(of.Name, survey.TypeParameter, w.Pos))
				typeParams[of] = w.Object
			}
			w.Choices = p.typeChoices
		default:
			panic(diag.Unhandled(of))
		}
	}
}

// nameField makes w a field of the first of the records that has one of its name.
func nameField(w *survey.Word, records ...*survey.Object) {
	var fields []*survey.Object
	for _, record := range records {
		fields = append(fields, record.Parts...)
	}
	if i := slices.IndexFunc(fields, func(field *survey.Object) bool { return field.Name == w.Text() }); i >= 0 {
		w.Name(fields[i])
	}
	w.Kind, w.Choices = survey.Field, func() []survey.Choice { return survey.Choices(fields) }
}

// traceFaults notes which declarations have a fault, and what each one names.
func (p *page) traceFaults() {
	faults := slices.DeleteFunc(p.Diagnostics.Sorted(), func(d *diag.Diagnostic) bool { return d.Warning })
	for _, words := range p.passages {
		first := slices.IndexFunc(words, func(w *survey.Word) bool { return w.Declares })
		if first < 0 {
			continue
		}
		owner, extent := words[first].Object, extentOf(words)
		for ; len(faults) > 0 && faults[0].Pos.Start <= extent.End; faults = faults[1:] {
			if faults[0].Pos.Start >= extent.Start {
				p.users[nil] = append(p.users[nil], owner)
			}
		}
		p.users[owner] = append(p.users[owner], owner.Parts...)
		for _, w := range words {
			if w.Object != nil && w.Object.Extent.File != nil {
				p.users[w.Object] = append(p.users[w.Object], owner)
			}
		}
	}
}

func extentOf(words []*survey.Word) diag.Pos { return words[0].Pos.To(words[len(words)-1].Pos) }
