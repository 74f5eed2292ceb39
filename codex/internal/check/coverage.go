package check

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A shape is a pattern without its names. The zero shape matches everything.
type shape struct {
	ctor    *typed.Ctor
	fields  []shape
	literal bool // one value of too many to list
}

// booleans lets False and True be covered like the constructors of a variant.
var booleans = func() *typed.DataDecl {
	decl := &typed.DataDecl{Name: "Boolean"}
	decl.Ctors = []*typed.Ctor{{Name: "False", Decl: decl}, {Name: "True", Decl: decl, Index: 1}}
	return decl
}()

func (s shape) String() string {
	if s.ctor == nil {
		return "_"
	}
	fields := make([]string, len(s.fields))
	for i, field := range s.fields {
		fields[i] = field.String()
	}
	if len(fields) == 0 {
		return s.ctor.Name
	}
	if s.ctor.Name == "" {
		return "(" + strings.Join(fields, ", ") + ")"
	}
	return s.ctor.Name + " (" + strings.Join(fields, ") (") + ")"
}

// maxCoverageSteps bounds the search for a missing case, which can take exponential time.
const maxCoverageSteps = 1_000_000

func (b *body) checkCoverage(rows [][]shape, pos diag.Pos) {
	steps := maxCoverageSteps
	switch example, found := uncovered(rows, 1, &steps); {
	case steps < 0:
		b.errorf(pos, "this when has too many cases to check").Suggest("end it with is otherwise -> …")
	case found && example[0].ctor == nil:
		b.errorf(pos, "this when does not cover every value").Suggest("end it with is otherwise -> …")
	case found:
		b.errorf(pos, "this when does not cover %s", example[0]).Suggest("add is %s -> …, or is otherwise -> …", example[0])
	}
}

// uncovered looks for a row of values, so many wide, that none of rows matches.
func uncovered(rows [][]shape, width int, steps *int) (example []shape, found bool) {
	if len(rows) == 0 {
		return make([]shape, width), true
	}
	matchesAll := func(row []shape) bool {
		return !slices.ContainsFunc(row, func(s shape) bool { return s.ctor != nil || s.literal })
	}
	if *steps -= len(rows); *steps < 0 || slices.ContainsFunc(rows, matchesAll) {
		return nil, false
	}
	i := slices.IndexFunc(rows, func(row []shape) bool { return row[0].ctor != nil })
	if i < 0 {
		example, found = uncovered(narrow(rows, nil, 0), width-1, steps)
		return append([]shape{{}}, example...), found
	}
	for _, ctor := range rows[i][0].ctor.Decl.Ctors {
		n := len(ctor.Fields)
		if example, found = uncovered(narrow(rows, ctor, n), width-1+n, steps); found {
			return append([]shape{{ctor: ctor, fields: example[:n]}}, example[n:]...), true
		}
	}
	return nil, false
}

// narrow keeps the rows whose first shape matches all that ctor makes, and puts its fields in its place.
func narrow(rows [][]shape, ctor *typed.Ctor, fields int) (narrowed [][]shape) {
	for _, row := range rows {
		switch first := row[0]; {
		case first.literal:
		case first.ctor == nil:
			narrowed = append(narrowed, append(make([]shape, fields), row[1:]...))
		case first.ctor == ctor:
			narrowed = append(narrowed, slices.Concat(first.fields, row[1:]))
		}
	}
	return narrowed
}
