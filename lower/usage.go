package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/typed"
)

// A usage knows how the definitions studied so far use their locals and each other.
type usage struct {
	reads   map[*typed.Local]int
	lets    map[*typed.Local]typed.Expr
	origins map[typed.Expr]typed.Expr
	givers  map[*typed.Local][]*typed.Def // for a parameter, the callers that give it other than a parameter of theirs
	marks   map[*typed.Def]*mark
	path    []*mark // those whose cycle is not closed yet
}

// A mark is a definition's place in Tarjan's search for strongly connected components.
type mark struct {
	low   int   // the first place on the path that the definition leads back to
	cycle *mark // the same for all definitions that reach each other
}

func newUsage() usage {
	return usage{
		reads: map[*typed.Local]int{}, lets: map[*typed.Local]typed.Expr{},
		origins: map[typed.Expr]typed.Expr{}, givers: map[*typed.Local][]*typed.Def{}, marks: map[*typed.Def]*mark{},
	}
}

// study takes in def and all that it uses.
func (u *usage) study(def *typed.Def) *mark {
	if m := u.marks[def]; m != nil {
		return m
	}
	typed.Walk(def.Body, func(e typed.Expr) {
		if v, ok := e.(*typed.Var); ok {
			u.reads[v.Local]++
		} else if let, ok := e.(*typed.Let); ok {
			u.lets[let.Local] = let.Value
		} else if call, ok := e.(*typed.Call); ok {
			u.studyCall(def, call)
		}
	})
	place := len(u.path)
	m := &mark{low: place}
	u.marks[def], u.path = m, append(u.path, m)
	for _, used := range def.Uses {
		if next := u.study(used); next.cycle == nil {
			m.low = min(m.low, next.low)
		}
	}
	if m.low == place {
		for _, member := range u.path[place:] {
			member.cycle = m
		}
		u.path = u.path[:place]
	}
	return m
}

func (u *usage) studyCall(caller *typed.Def, call *typed.Call) {
	if ref, ok := call.Fn.(*typed.Ref); ok && !ref.Def.Chapter.Builtin {
		for i, param := range ref.Def.Params {
			if v, named := call.Args[i].(*typed.Var); !named || u.lets[v.Local] != nil {
				u.givers[param] = append(u.givers[param], caller)
			}
		}
	}
}

// changes reports whether a recursive call of def computes a new value for one of its parameters.
func (u *usage) changes(def *typed.Def, param *typed.Local) bool {
	return slices.ContainsFunc(u.givers[param], func(caller *typed.Def) bool { return u.sameCycle(caller, def) })
}

// sameCycle reports whether a and b are one definition, or each reaches the other.
func (u *usage) sameCycle(a, b *typed.Def) bool { return u.study(a).cycle == u.study(b).cycle }

// origin returns what e stands for, looking through constants, lets and the fields that they give.
func (u *usage) origin(e typed.Expr) typed.Expr {
	if found, known := u.origins[e]; known {
		return found
	}
	var next typed.Expr
	switch e := e.(type) {
	case *typed.Ref:
		if len(e.Def.Params) == 0 {
			next = e.Def.Body
		}
	case *typed.Var:
		next = u.lets[e.Local]
	case *typed.Let:
		next = e.Body
	case *typed.Field:
		u.origins[e] = e
		if made, ok := u.origin(e.Of).(*typed.Make); ok && made.Ctor == e.Ctor {
			next = made.Args[e.Index]
		}
	default:
	}
	if next == nil {
		return e
	}
	u.origins[e] = e // A constant may name itself.
	u.origins[e] = u.origin(next)
	return u.origins[e]
}
