// Package namer hands out the identifiers of generated code. Each is legal in
// Go and in WGSL, is not reserved, and differs from every other that is visible
// where it is declared.
//
// A name depends only on the earlier requests for the same spelling in the
// enclosing scopes. There is no global counter, so a new variable renames
// nothing but its later namesakes.
package namer

import (
	"strconv"
	"strings"
	"unicode"
)

// A Scope is a set of identifiers that are visible together. Goroutines may
// share a Scope as long as they name things only in scopes nested within it.
type Scope struct {
	outer    *Scope
	reserved map[string]bool
	given    map[string]int // for each name, the number of its latest namesake
}

// New returns an outermost scope, which never gives out a reserved word.
func New(reserved ...string) *Scope {
	s := &Scope{reserved: make(map[string]bool, len(reserved))}
	for _, word := range reserved {
		s.reserved[word] = true
	}
	return s
}

// Nested returns a scope within s. Its names hide none that s has given so far,
// and s remains free to give them afterwards.
func (s *Scope) Nested() *Scope {
	return &Scope{outer: s, reserved: s.reserved}
}

// Name declares and returns an identifier as close to want as it can be.
// Whatever is not a letter or digit becomes an underscore, a reserved word gains
// one at its end, and namesakes are numbered: x, x_2, x_3.
func (s *Scope) Name(want string) string {
	stem := legal(want)
	name, n := stem, max(s.latest(stem), 1)
	if s.reserved[name] {
		name += "_"
	}
	for s.reserved[name] || s.latest(name) > 0 {
		n++
		name = strings.TrimSuffix(stem, "_") + "_" + strconv.Itoa(n)
	}
	if s.given == nil {
		s.given = map[string]int{}
	}
	s.given[name] = 1
	s.given[stem] = n
	return name
}

// latest returns the number of name's latest visible namesake, or 0 if name is free.
func (s *Scope) latest(name string) int {
	for ; s != nil; s = s.outer {
		if n, ok := s.given[name]; ok {
			return n
		}
	}
	return 0
}

// legal makes an identifier of name. It starts with a letter, because Go and
// WGSL both read a meaning into some leading underscores.
func legal(name string) string {
	name = strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return '_'
		}
		return r
	}, name)
	if !startsWith(name, unicode.IsLetter) {
		return "v" + name
	}
	return name
}
