package check

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/typed"
)

// basics holds the types that need no declaration, as they are spelt.
var basics = map[string]typed.Basic{
	"Integer": typed.Integer, "Integer wrapping": typed.Integer, "Boolean": typed.Boolean,
	"Real": typed.Real, "Real approximate": typed.Approx,
	"Nothing": typed.Nothing, "Text": typed.Text, "Char": typed.Char,
	"Real trapping": "Real trapping", "Real approximate trapping": "Real approximate trapping",
	"Real saturating": "Real saturating", "Real approximate saturating": "Real approximate saturating",
}

// A typeScope turns the types written in one declaration into types.
type typeScope struct {
	*Chapter
	params []*typed.TypeParam
	open   bool // a new lower-case name adds to params
}

func (s *typeScope) typ(t *syntax.Type) typed.Type {
	parts := make([]typed.Type, len(t.Terms))
	for i, term := range t.Terms {
		if parts[i] = s.term(term); term.Effects != nil && (t.Result != nil || len(parts) > 1) {
			s.errorf(s.Over(term.Span), "effects go before the result").Suggest("write them after the arrow: Integer -> [Device] Integer")
		}
	}
	switch {
	case t.Result != nil:
		return &typed.Func{Params: parts, Effects: effectNames(t.Result), Result: s.term(t.Result)}
	case len(parts) > maxTuple:
		s.errorf(s.Over(t.Terms[maxTuple].Span), "a tuple has at most %d parts", maxTuple).Suggest("use a record, or add -> and a result")
		return invalid
	case len(parts) > 1:
		return &typed.Data{Decl: tuples[len(parts)], Args: parts}
	}
	return parts[0]
}

func effectNames(term *syntax.Term) (names []string) {
	for _, word := range term.Effects {
		names = append(names, word.Token.Value)
	}
	return names
}

func (s *typeScope) term(term *syntax.Term) typed.Type {
	words := make([]string, len(term.Atoms))
	for i, atom := range term.Atoms {
		words[i] = atom.Name.Value
	}
	var t typed.Type
	if basic, ok := basics[strings.Join(words, " ")]; ok && s.types[words[0]] == nil {
		t = basic
	} else {
		t = s.applied(term.Atoms[0], term.Atoms[1:])
	}
	if term.Bounds == nil {
		return t
	}
	b := &bounded{mode: term.Bounds.Mode}
	b.low, b.high = s.integer(term.Bounds.Low.Value, term.Bounds.Low.Negative), s.integer(term.Bounds.High.Value, term.Bounds.High.Negative)
	switch pos := s.Over(term.Span); {
	case t != typed.Integer:
		s.errorf(pos, "only an Integer can have bounds")
	case b.low > b.high:
		s.errorf(pos, "this range is empty").Suggest("write the lower bound first")
	case b.mode == "wrapping" && !b.isMachineRange():
		s.errorf(pos, "wrapping needs the range of a machine integer").Suggest("use a range such as 0 and 255 or -128 and 127, or write clamping")
	}
	return b
}

func (b *bounded) isMachineRange() bool {
	span := uint64(b.high - b.low)
	return slices.Contains([]uint64{math.MaxUint8, math.MaxUint16, math.MaxUint32, math.MaxUint64}, span) && (b.low == 0 || b.low == ^b.high)
}

// applied returns the type that head names, given its arguments.
func (s *typeScope) applied(head *syntax.TypeAtom, atoms []*syntax.TypeAtom) typed.Type {
	params, t := s.named(head)
	if t == invalid {
		return t
	}
	if len(atoms) != len(params) {
		pos := s.At(head.Name)
		if head.Inner != nil {
			pos = s.Over(head.Inner.Terms[0].Span)
		}
		s.errorf(pos, "the type %s takes %s, but is given %d", t, count(len(params), "argument"), len(atoms)).
			Suggest("separate the parameters of a function with commas")
		return invalid
	}
	args := make([]typed.Type, len(atoms))
	for i, atom := range atoms {
		args[i] = s.applied(atom, nil)
	}
	return typed.Subst(t, params, args)
}

func (s *typeScope) named(atom *syntax.TypeAtom) ([]*typed.TypeParam, typed.Type) {
	if atom.Inner != nil {
		return nil, s.typ(atom.Inner)
	}
	name, pos := atom.Name.Value, s.At(atom.Name)
	if i := slices.IndexFunc(s.params, func(p *typed.TypeParam) bool { return p.Name == name }); i >= 0 {
		s.mention(pos, s.params[i])
		return nil, s.params[i]
	}
	ours := foreignTypes[strings.ToLower(name)]
	if s.open && ours == "" && !unicode.IsUpper(rune(name[0])) {
		s.params = append(s.params, &typed.TypeParam{Name: name})
		return s.named(atom)
	}
	if sym := s.lookup(types, name, pos); sym != nil {
		return sym.params, sym.typ
	}
	if basic, ok := basics[name]; ok {
		return nil, basic
	}
	if name == "List" {
		elem := &typed.TypeParam{Name: "a"}
		return []*typed.TypeParam{elem}, &typed.List{Elem: elem}
	}
	fault := s.undefined(types, name, pos, []string{"Integer", "Real", "Boolean", "List"})
	if ours != "" {
		fault.Suggest("did you mean %s?", ours).Replace(pos, string(ours))
	} else if name == "Device" {
		fault.Suggest("an effect goes in square brackets: [Device]").Replace(pos, "[Device]")
	}
	return nil, invalid
}

// integer returns the value of an Integer literal.
func (ch *Chapter) integer(literal syntax.Token, negative bool) int64 {
	digits := strings.ReplaceAll(literal.Value, "_", "")
	if hex, ok := strings.CutPrefix(digits, "#"); ok {
		if bits, err := strconv.ParseUint(hex, 16, 64); err == nil && negative {
			return -int64(bits)
		} else if err == nil {
			return int64(bits)
		}
	}
	if negative {
		digits = "-" + digits
	}
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		ch.errorf(ch.At(literal), "this is not an Integer that fits 64 bits").Suggest("a kernel's Integer has 32 bits; write a larger number as a Real")
		return 0
	}
	return value
}

// count spells a number of things.
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return strconv.Itoa(n) + " " + thing + "s"
}
