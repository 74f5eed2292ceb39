package check

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/codexgen/codexgen/internal/typed"
)

// Besides the types of the typed tree, the checker has these three, which settle removes.
type (
	// An unknown is a type that is yet to be inferred.
	unknown struct{ is typed.Type }

	// A unit is a number that does not mix with other units.
	unit struct {
		name    string
		under   typed.Type
		written typed.Type // under, with its bounds
	}

	// A bounded is an Integer with a range.
	bounded struct {
		low, high int64
		mode      string
	}
)

// invalid is the type of what has a fault. It fits everywhere, so that one fault gives one message.
const invalid typed.Basic = "?"

func (u *unknown) String() string {
	if u.is == nil {
		return "_"
	}
	return u.is.String()
}

func (u *unit) String() string    { return u.name }
func (b *bounded) String() string { return fmt.Sprintf("Integer between %d and %d", b.low, b.high) }

// maxTuple is how many parts a tuple may have.
const maxTuple = 5

// tuples holds the declaration of each size of tuple.
var tuples = func() (decls [maxTuple + 1]*typed.DataDecl) {
	for size := range decls {
		decl := &typed.DataDecl{}
		ctor := &typed.Ctor{Decl: decl}
		for i := range size {
			param := &typed.TypeParam{Name: strconv.Itoa(i)}
			decl.Params, ctor.Fields = append(decl.Params, param), append(ctor.Fields, typed.CtorField{Name: param.Name, Type: param})
		}
		decl.Ctors, decls[size] = []*typed.Ctor{ctor}, decl
	}
	return decls
}()

func unknowns(n int) []typed.Type {
	types := make([]typed.Type, n)
	for i := range types {
		types[i] = &unknown{}
	}
	return types
}

// unknownFunc returns the type of anything with so many parameters.
func unknownFunc(params int) typed.Type {
	if params == 0 {
		return &unknown{}
	}
	return &typed.Func{Params: unknowns(params), Result: &unknown{}}
}

// resolve returns what is known of t, without its bounds.
func resolve(t typed.Type) typed.Type {
	switch t := t.(type) {
	case *unknown:
		if t.is != nil {
			return resolve(t.is)
		}
	case *bounded:
		return typed.Integer
	}
	return t
}

// plain is resolve, and also looks through a unit.
func plain(t typed.Type) typed.Type {
	if u, ok := resolve(t).(*unit); ok {
		return u.under
	}
	return resolve(t)
}

// settle returns t with nothing unknown in it: what nothing has decided becomes Integer.
func settle(t typed.Type, eraseUnits bool) typed.Type {
	if t = resolve(t); eraseUnits {
		t = plain(t)
	}
	switch part := t.(type) {
	case typed.Basic:
		return t // and not part, which would be allocated again
	case *unknown:
		part.is = typed.Integer
		return part.is
	}
	return typed.MapParts(t, func(part typed.Type) typed.Type { return settle(part, eraseUnits) })
}

// fits reports whether a value of type got can stand where want is expected, inferring what it must.
// A unit fits the type underneath, and a function one that declares more effects.
func fits(got, want typed.Type) bool {
	got, want = resolve(got), resolve(want)
	if got == want {
		return true
	}
	if u, ok := want.(*unknown); ok {
		return u.become(got)
	}
	switch got := got.(type) {
	case *unknown:
		return got.become(want)
	case *unit:
		return fits(got.under, want)
	case *typed.List:
		if want, ok := want.(*typed.List); ok {
			return fits(got.Elem, want.Elem)
		}
	case *typed.Data:
		if want, ok := want.(*typed.Data); ok {
			return got.Decl == want.Decl && slices.EqualFunc(got.Args, want.Args, fits)
		}
	case *typed.Func:
		if want, ok := want.(*typed.Func); ok {
			return slices.EqualFunc(want.Params, got.Params, fits) && fits(got.Result, want.Result) &&
				!slices.ContainsFunc(got.Effects, func(effect string) bool { return !slices.Contains(want.Effects, effect) })
		}
	}
	return got == invalid || want == invalid
}

// maxTypeSize is how many parts an inferred type may have. Each let can double them.
const maxTypeSize = 1000

// become decides u, unless t contains it or is too large.
func (u *unknown) become(t typed.Type) bool {
	room := maxTypeSize
	var visit func(typed.Type) typed.Type
	visit = func(part typed.Type) typed.Type {
		if room--; resolve(part) == u {
			room = -1
		}
		if room < 0 {
			return part
		}
		return typed.MapParts(resolve(part), visit)
	}
	if visit(t); room < 0 {
		t = invalid
	}
	u.is = t
	return room >= 0
}

func isReal(t typed.Type) bool { return plain(t) == typed.Real || plain(t) == typed.Approx }
