package property

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"
)

// The file begins by explaining its notation.
//
//go:embed testdata/kernels.grammar
var grammarText string

var (
	grammar = readGrammar(grammarText)

	holePattern  = regexp.MustCompile(`<([A-Z]\w*)((?: \w+:\w+)*)>`)
	freshPattern = regexp.MustCompile(`\$([a-z]+)|(@[a-z]+)`)
	realPattern  = regexp.MustCompile(`(?i)real`)
	widePattern  = regexp.MustCompile(`64>|-f64`)
)

// A sort is a set of phrases that can stand for each other.
type sort struct {
	typ   string   // in Codex; empty for a list of words
	forms []string // simplest first, and each as often as it is likely
}

func readGrammar(text string) map[string]*sort {
	const continuation = "\n    "
	sorts := map[string]*sort{}
	var last *sort
	for line := range strings.SplitSeq(strings.ReplaceAll(text, continuation, "\r"), "\n") {
		fields := strings.Fields(line)
		switch {
		case line == "" || line[0] == ';':
		case line[0] == ' ':
			form, weight := strings.ReplaceAll(line[2:], "\r", "\n"), 1
			if n, err := strconv.Atoi(strings.TrimSuffix(fields[0], "*")); err == nil && len(fields) > 1 {
				form, weight = form[len(fields[0])+1:], n
			}
			last.forms = append(last.forms, slices.Repeat([]string{form}, weight)...)
		case fields[1] == "=":
			sorts[fields[0]] = &sort{forms: fields[2:]}
		default:
			last = &sort{typ: fields[2]}
			sorts[fields[0]] = last
		}
	}
	return sorts
}

// A variable is a name in scope. A buffer has no sort in the grammar, whose forms name it.
type variable struct{ name, sort string }

func (v variable) typ() string {
	if s := grammar[v.sort]; s != nil {
		return s.typ
	}
	return "Integer"
}

// A phrase is a form with its holes filled.
type phrase struct {
	id    int // 0 unless it was drawn
	sort  string
	form  string
	parts []*phrase
	scope []variable
}

// simplest returns the first form of a sort, filled likewise.
func simplest(sort string) *phrase {
	p := &phrase{sort: sort, form: grammar[sort].forms[0]}
	for _, hole := range holePattern.FindAllStringSubmatch(p.form, -1) {
		p.parts = append(p.parts, simplest(hole[1]))
	}
	return p
}

// A dialect says what numbers a kernel has.
type dialect struct {
	reals bool // it may use Reals
	wide  bool // they and its Integers have 64 bits
}

var (
	integersOnly = dialect{}
	narrow       = dialect{reals: true}
	wide         = dialect{reals: true, wide: true}
)

// allows reports whether a form is for kernels of d.
func (d dialect) allows(form string) bool {
	return (d.reals || !hasReals(form)) && (d.wide || !widePattern.MatchString(form))
}

func hasReals(form string) bool {
	isReal := func(hole []string) bool { return grammar[hole[1]] != nil && grammar[hole[1]].typ == "Real" }
	return realPattern.MatchString(form) || slices.ContainsFunc(holePattern.FindAllStringSubmatch(form, -1), isReal)
}

// A drawer draws phrases.
type drawer struct {
	*rapid.T
	dialect
	drawn int // how many so far
}

// below draws a number below n, evenly: rapid's own ranges favour their ends.
func (d *drawer) below(n int) int {
	bits := 0
	for range 16 {
		if bits *= 2; rapid.Bool().Draw(d.T, "bit") {
			bits++
		}
	}
	return bits * n >> 16
}

func pick[T any](d *drawer, choices ...T) T { return choices[d.below(len(choices))] }

// phrase draws a phrase of about size forms.
func (d *drawer) phrase(sort string, scope []variable, size int) *phrase {
	d.drawn++
	form := freshPattern.ReplaceAllString(d.form(sort, scope, size), "${1}${2}"+strconv.Itoa(d.drawn))
	p := &phrase{id: d.drawn, sort: sort, form: form, scope: scope}
	holes := holePattern.FindAllStringSubmatch(form, -1)
	shares, total := make([]int, len(holes)), 0
	for i, hole := range holes {
		shares[i] = appetite(hole[1]) * (1 + d.below(3))
		total += shares[i]
	}
	for i, hole := range holes {
		inner := slices.Clip(scope)
		for binding := range strings.FieldsSeq(hole[2]) {
			name, sort, _ := strings.Cut(binding, ":")
			inner = append(inner, variable{name, sort})
		}
		p.parts = append(p.parts, d.phrase(hole[1], inner, min(size-1, (size-1)*shares[i]/max(total, 1))))
	}
	return p
}

// appetite says how a form's size is shared among its holes.
func appetite(sort string) int {
	switch {
	case sort == "Do" || sort == "Together":
		return 8
	case sort == "Int" || sort == "Real":
		return 3
	case grammar[sort] == nil || grammar[sort].typ == "":
		return 0
	}
	return 1
}

func (d *drawer) form(sort string, scope []variable, size int) string {
	switch sort {
	case "AnyInteger":
		return fmt.Sprintf("#%X", uint32(rapid.Int32().Draw(d.T, sort)))
	case "AnyReal":
		return fmt.Sprintf("(from-bits #%X)", rapid.Uint32().Draw(d.T, sort))
	}
	if size <= 0 {
		if leaves := leavesOf(sort, scope); len(leaves) > 0 && d.below(8) > 0 {
			return leaves[max(d.below(len(leaves)), d.below(len(leaves)))] // The innermost are the likeliest.
		}
	}
	forms := grammar[sort].forms
	for {
		form := pick(d, forms...)
		tooSmall := size > 8 && form == forms[0] && appetite(sort) > 1
		tooLarge := size < -1 && form != forms[0] && holePattern.MatchString(form) || size < 3 && strings.Contains(form, "@")
		if !tooSmall && !tooLarge && d.allows(form) {
			return form
		}
	}
}

// leavesOf returns the smallest phrases of a sort that the variables in scope give.
func leavesOf(sort string, scope []variable) (leaves []string) {
	for _, v := range scope {
		switch v.sort + " as " + sort {
		case sort + " as " + sort, "Index as Int", "Index as Do", "Int as Do", "Index as Ranged", "Int as Ranged", "Uniform as Index":
			leaves = append(leaves, v.name)
		case "Pair as Int":
			leaves = append(leaves, v.name+".u", v.name+".v")
		case "Index as Real":
			leaves = append(leaves, "(real-from-int "+v.name+")")
		case "Index as Bool", "Int as Bool":
			leaves = append(leaves, "(int-mod "+v.name+" 3 == 1)")
		}
	}
	return leaves
}
