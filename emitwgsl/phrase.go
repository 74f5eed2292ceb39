package emitwgsl

import (
	"slices"
	"strings"
)

// A phrase is an expression once it is spelled.
type phrase struct {
	text     string
	rank     rank
	constant bool   // WGSL would evaluate it while compiling
	suffix   string // for a literal of abstract type, what makes it concrete
}

// A rank says how loosely a phrase's outermost operator binds. The order is
// only partial in WGSL, which demands brackets for many mixtures.
type rank uint8

const (
	primary rank = iota // a name, literal, call or unary operation
	product
	sum
	shift
	comparison
	conjunction
	disjunction
	bitAnd
	bitOr
	bitXor
)

// An operator is infix. It takes phrases of its own rank on the left if it
// chains, and those up to loosest on either side.
type operator struct {
	symbol        string
	rank, loosest rank
	chains        bool
}

func (p phrase) bracketedIf(needed bool) string {
	if needed {
		return "(" + p.text + ")"
	}
	return p.text
}

// concrete is for a place where nothing else would give a literal its type.
func (p phrase) concrete() phrase {
	p.text, p.suffix = p.text+p.suffix, ""
	return p
}

func (o operator) join(a, b phrase) phrase {
	left := a.bracketedIf(a.rank > o.loosest && (a.rank != o.rank || !o.chains))
	return compose(left+" "+o.symbol+" "+b.bracketedIf(b.rank > o.loosest), o.rank, a, b)
}

// prefix applies a unary operator. Two minus signs would make one token.
func prefix(symbol string, a phrase) phrase {
	return compose(symbol+a.bracketedIf(a.rank != primary || strings.HasPrefix(a.text, "-")), primary, a)
}

// builtinCall calls one of WGSL's functions, which is constant if its arguments are.
func builtinCall(name string, args ...phrase) phrase {
	texts := make([]string, len(args))
	closes := false
	for i, arg := range slices.Backward(args) {
		// In f(a < b, c > d), WGSL would read <b, c> as a template list.
		texts[i] = arg.bracketedIf(closes && arg.rank >= comparison && strings.Contains(arg.text, " < "))
		closes = closes || strings.Contains(arg.text, " >")
	}
	return compose(name+"("+commas(texts)+")", primary, args...)
}

// call calls a function of the module.
func call(name string, args ...phrase) phrase {
	p := builtinCall(name, args...)
	p.constant = false
	return p
}

func compose(text string, r rank, parts ...phrase) phrase {
	p := phrase{text: text, rank: r, constant: true}
	for _, part := range parts {
		p.constant = p.constant && part.constant
	}
	return p
}
