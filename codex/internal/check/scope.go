package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A symbol is a name that a chapter declares: a type, or a value of one of the kinds below.
type symbol struct {
	name    string
	pos     diag.Pos
	chapter *Chapter
	private bool // visible in the built-in chapters alone
	broken  bool // a declaration of it has a syntax error

	params  []*typed.TypeParam
	typ     typed.Type
	effects []string // performed by naming a value that is not a function

	signature *syntax.Type
	equation  *syntax.Value
	prose     string
	doubled   bool // a second signature has been reported, so its equation need not be

	decl  *syntax.TypeDecl // of a type
	ctors []*symbol        // of a type

	def     *typed.Def   // a definition
	ctor    *typed.Ctor  // a constructor, or the type of a record
	fields  []typed.Type // of ctor, with their units and bounds
	scale   int64        // the constructor of a unit, if not zero
	refusal string       // why an operation has no translation
	// Any other value is a primitive.
}

// A space picks the names of values or of types from a chapter.
type space func(*Chapter) map[string]*symbol

func values(ch *Chapter) map[string]*symbol { return ch.values }
func types(ch *Chapter) map[string]*symbol  { return ch.types }

func (ch *Chapter) followCites() {
	ch.visible = reach(ch, func(ch *Chapter) (cited []*Chapter) {
		for _, cite := range ch.Cites {
			if cite.Chapter != nil {
				cited = append(cited, cite.Chapter)
			}
		}
		return cited
	})[1:]
	for _, cite := range ch.Cites {
		if cite.Chapter == nil {
			ch.Diagnostics.Warnf(ch.Over(cite.Span), "the chapter %s was not found", strings.Join(cite.Title, " ")).
				Suggest("put its file beside this one or in a folder %s, here or further up the repository; or remove the cite", cite.Quire).
				DidYouMean(cite.Title[0], maps.Keys(ch.library.Gpu))
			continue
		}
		for _, word := range cite.Names {
			name := word.Token.Value
			if ch.exported(cite.Chapter, values, name) == nil && ch.exported(cite.Chapter, types, name) == nil {
				ch.errorf(ch.At(word.Token), "%s does not define %s", cite.Chapter.Title, name).
					DidYouMean(name, maps.Keys(cite.Chapter.values))
			}
			if other := ch.preferred[name]; other != nil && other != cite.Chapter {
				ch.errorf(ch.At(word.Token), "%s is also listed in the cite of %s", name, other.Title).Suggest("list it in only one of them")
			}
			ch.preferred[name] = cite.Chapter
		}
	}
}

// exported returns the symbol of another chapter, if ch may see it.
func (ch *Chapter) exported(from *Chapter, in space, name string) *symbol {
	if sym := in(from)[name]; sym != nil && (!sym.private || ch.Typed.Builtin) {
		return sym
	}
	return nil
}

// lookup finds a name in the chapter itself, in a cite that lists it, in any other
// chapter that is cited, and in the built-in ones, in that order. It returns nil if there is none.
func (ch *Chapter) lookup(in space, name string, pos diag.Pos) (found *symbol) {
	defer func() { ch.mention(pos, symbolUse{in, found}) }()
	found = in(ch)[name]
	if from := ch.preferred[name]; found == nil && from != nil {
		found = ch.exported(from, in, name)
	}
	if found == nil {
		found = ch.lookupCited(in, name, pos)
	}
	if found == nil && ch.Typed.Builtin { // A cite would show the names to whoever cites ch.
		return cmp.Or(in(ch.library.Prelude)[name], ch.builtin(in, name))
	} else if found == nil {
		return ch.exported(ch.library.Prelude, in, name)
	}
	if !slices.Contains(ch.used, found.chapter) {
		ch.used = append(ch.used, found.chapter)
	}
	return found
}

func (ch *Chapter) lookupCited(in space, name string, pos diag.Pos) (found *symbol) {
	for _, cited := range ch.visible {
		switch sym := ch.exported(cited, in, name); {
		case sym == nil:
		case found == nil || found.chapter.Typed.Builtin:
			found = sym
		case !cited.Typed.Builtin:
			ch.errorf(pos, "%s is defined by both %s and %s", name, found.chapter.Title, cited.Title).
				Suggest("choose one by listing it in its cite: chapter %s (%s)", cited.Title, name).
				Note(found.pos, "one is here").Note(sym.pos, "the other is here")
		}
	}
	return found
}

// sources returns the chapters in which lookup searches.
func (ch *Chapter) sources() []*Chapter {
	return slices.Concat([]*Chapter{ch}, ch.visible, []*Chapter{ch.library.Prelude})
}

// peek returns a symbol that a name could mean, without counting that as a use.
func (ch *Chapter) peek(in space, name string) *symbol {
	for _, from := range ch.sources() {
		if sym := ch.exported(from, in, name); sym != nil {
			return sym
		}
	}
	return nil
}
