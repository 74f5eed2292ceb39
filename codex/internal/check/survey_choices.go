package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/survey"
)

// The words of the language itself that a kernel has a use for.
var (
	typeNames       = strings.Fields("Integer Real Boolean List Nothing Text Char")
	qualifiers      = strings.Fields("approximate between clamping wrapping error trapping saturating family deriving record unit")
	expressionWords = strings.Fields("let in if then else when is otherwise act end not and or xor True False")
)

func predeclared(name string, kind survey.Kind) *survey.Object {
	return &survey.Object{Name: name, Kind: kind, Builtin: true}
}

func predeclaredChoices(kind survey.Kind, names ...string) (choices []survey.Choice) {
	for _, name := range names {
		choices = append(choices, survey.Choice{Object: predeclared(name, kind)})
	}
	return choices
}

func effects() []survey.Choice { return predeclaredChoices(survey.Effect, "Device") }

// heads lists what can start a declaration: a cite, or the equation of a signature that has none.
func (p *page) heads() []survey.Choice {
	choices := predeclaredChoices(survey.Keyword, "cites")
	for _, sym := range p.values {
		if sym.signature != nil && sym.equation == nil {
			choices = append(choices, survey.Choice{Object: p.symbols[sym]})
		}
	}
	return choices
}

func (p *page) builtinChapters() (choices []survey.Choice) {
	for _, ch := range p.library.Gpu {
		choices = append(choices, survey.Choice{Object: p.pages[ch].file.Root})
	}
	return choices
}

// exports lists what the chapter may see of another's names.
func (p *page) exports(from *Chapter, spaces ...space) (objects []*survey.Object) {
	for _, in := range spaces {
		for name := range in(from) {
			if o := p.symbols[p.exported(from, in, name)]; o != nil {
				objects = append(objects, o)
			}
		}
	}
	return objects
}

// inScope lists what lookup can find, and then what it could if one more built-in chapter were cited.
func (p *page) inScope(in space) (choices []survey.Choice) {
	for _, from := range p.sources() {
		for _, o := range p.exports(from, in) {
			choices = append(choices, survey.Choice{Object: p.symbols[p.find(in, o.Name)]})
		}
	}
	for _, title := range slices.Sorted(maps.Keys(p.library.Gpu)) {
		for _, o := range p.exports(p.library.Gpu[title], in) {
			choices = append(choices, survey.Choice{Object: o, NeedsCite: true})
		}
	}
	return choices
}

func (p *page) typeChoices() []survey.Choice {
	return slices.Concat(p.inScope(types), predeclaredChoices(survey.Type, typeNames...), predeclaredChoices(survey.Keyword, qualifiers...))
}

// expressions lists what can stand in an expression, where that local is the innermost.
func (p *page) expressions(innermost *survey.Object) func() []survey.Choice {
	return func() []survey.Choice {
		var locals []*survey.Object
		for local := innermost; local != nil; local = p.outer[local] {
			locals = append(locals, local)
		}
		return slices.Concat(survey.Choices(locals), p.inScope(values), survey.Choices(p.recordsFor(nil)),
			predeclaredChoices(survey.Keyword, expressionWords...))
	}
}
