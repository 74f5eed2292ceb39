package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/survey"
	"github.com/codexgen/codexgen/internal/typed"
)

// The checker passes over the words of a declaration with a syntax error, and those behind some other faults.
// That is where an author is typing, so this file reads such a word by its neighbours. It takes a local
// to be in scope for the rest of its declaration.

// A passage is one declaration, being read from left to right.
type passage struct {
	*page
	words     []*survey.Word
	owner     *survey.Object // what it declares, if anything
	inBody    bool           // past the = of a definition
	inPattern bool
	brackets  []int // the indices of those that are open
	locals    map[string]*survey.Object
	innermost *survey.Object
}

func (p *page) readRest() {
	for _, words := range p.passages {
		s := &passage{page: p, words: words, locals: map[string]*survey.Object{}}
		if s.text(0) == "cites" {
			s.readCite()
			continue
		}
		for i, w := range words {
			if s.owner == nil && w.Declares {
				s.owner, w.Choices = w.Object, p.heads
			}
			if w.Kind == survey.Unknown {
				s.readName(i)
			}
			s.pass(i)
		}
		s.describeOwner()
	}
}

func (s *passage) text(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i].Text()
}

// bracket returns the index of the innermost open bracket, or -1.
func (s *passage) bracket() int {
	if len(s.brackets) == 0 {
		return -1
	}
	return s.brackets[len(s.brackets)-1]
}

func (s *passage) definesValue() bool {
	return s.owner != nil && s.text(0) != "effect" && (s.owner.Kind == survey.Function || s.owner.Kind == survey.Constant)
}

func (s *passage) readCite() {
	for i, word := range []string{"Gpu", "chapter"} {
		if i++; i < len(s.words) {
			s.words[i].Choices = func() []survey.Choice { return predeclaredChoices(survey.Keyword, word) }
		}
	}
	if s.text(2) == "chapter" {
		s.words[2].Kind = survey.Keyword
	}
}

// pass moves past the word at i.
func (s *passage) pass(i int) {
	switch w := s.words[i]; w.Text() {
	case "(", "[", "{":
		s.brackets = append(s.brackets, i)
	case ")", "]", "}":
		s.brackets = s.brackets[:max(len(s.brackets)-1, 0)]
	case `\`, "is", "let":
		s.inPattern = true
	case "->", "when":
		s.inPattern = false
	case "=":
		s.inBody, s.inPattern = s.definesValue(), false
	default:
		if !w.Declares || w.Kind != survey.Local {
			w.Name(w.Object) // which may have turned out to be a parameter
			return
		}
		s.locals[w.Text()], s.innermost = w.Object, w.Object
		if !s.inBody {
			w.Object.Kind, w.Kind, s.owner.Params = survey.Parameter, survey.Parameter, append(s.owner.Params, w.Object)
		}
	}
}

func (s *passage) readName(i int) {
	w, before, after := s.words[i], s.text(i-1), s.text(i+1)
	switch {
	case !s.inBody && s.definesValue() && before == "(" && !s.isSignature() && !isCapital(w.Text()):
		var t typed.Type = invalid
		if fn, ok := resolve(s.typeOf[s.owner]).(*typed.Func); ok && len(s.owner.Params) < len(fn.Params) {
			t = fn.Params[len(s.owner.Params)]
		}
		s.newLocal(w, t, s.innermost)
	case !s.inBody:
		s.readType(i)
	case w.Choices != nil: // The checker has looked for it in vain.
	case before == ".":
		nameField(w, s.recordsFor(s.typeOf[s.words[i-2].Object])...)
	case s.text(s.bracket()) == "{" && (before == "{" || before == "," || after == "=") && before != "let":
		var t typed.Type
		if sym := s.find(types, s.text(s.bracket()-1)); sym != nil {
			t = sym.typ
		}
		nameField(w, s.recordsFor(t)...)
	case w.Text() == "for" && s.text(i+2) == "in":
		w.Kind = survey.Keyword
	case !isCapital(w.Text()) && (s.inPattern || after == "=" || after == "<-" || before == "for" && after == "in"):
		s.newLocal(w, invalid, s.innermost)
	case after == "{":
		w.Name(s.symbols[s.find(types, w.Text())])
	default:
		w.Name(cmp.Or(s.locals[w.Text()], s.symbols[s.find(values, w.Text())]))
		w.Choices = s.expressions(s.innermost)
	}
}

func (s *passage) isSignature() bool {
	return s.text(1) == ":" || s.text(0) == "punctual" && s.text(2) == ":"
}

func (s *passage) readType(i int) {
	w := s.words[i]
	name := w.Text()
	switch sym := s.find(types, name); {
	case s.text(s.bracket()) == "[" || s.text(i-1) == "effect":
		w.Kind, w.Choices = survey.Effect, effects
		return
	case s.text(i-1) == "family": // the base, which is also among the scales
		w.Name(s.symbols[s.values[name]])
	case sym != nil:
		w.Name(s.symbols[sym])
	case slices.Contains(typeNames, name):
		w.Name(predeclared(name, survey.Type))
	case slices.Contains(qualifiers, name):
		w.Kind = survey.Keyword
	}
	w.Choices = s.typeChoices
}

// find is lookup without its faults.
func (p *page) find(in space, name string) *symbol {
	faults, mentions := p.Diagnostics, p.mentions
	defer func() { p.Diagnostics, p.mentions = faults, mentions }()
	p.Diagnostics, p.mentions = nil, nil
	return p.lookup(in, name, p.TitlePos)
}

// recordsFor returns the record that t is or, if it is none, all that are in sight.
func (p *page) recordsFor(t typed.Type) (records []*survey.Object) {
	if data, ok := resolve(t).(*typed.Data); ok && p.records[data.Decl] != nil {
		return []*survey.Object{p.records[data.Decl]}
	}
	for _, ch := range append([]*Chapter{p.Chapter}, p.visible...) {
		for _, sym := range ch.typeDecls {
			if sym.ctor != nil {
				records = append(records, p.symbols[sym])
			}
		}
	}
	return records
}

// describeOwner completes the Declaration of a type with its text, and that of a function with its parameters.
func (s *passage) describeOwner() {
	switch o := s.owner; {
	case o == nil:
	case o.Kind == survey.Type:
		text := s.Source.Text[o.Extent.Start:o.Extent.End]
		o.Declaration = strings.NewReplacer("\r\n  ", "\n", "\n  ", "\n").Replace(text)
	case len(o.Params) > 0 && o.Params[0].Pos.Start > s.words[0].Pos.Start:
		o.Declaration += "\n" + o.Name
		for _, param := range o.Params {
			o.Declaration += " (" + param.Name + ")"
		}
	}
}
