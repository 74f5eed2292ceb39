package ir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

// An Omission is an entry that is left out of a chapter, because a stage refuses it.
type Omission struct {
	Entry *Entry // if lowering refused it, it has only its name, position and chapter
	Why   *diag.Diagnostic
}

// String is the sentence for a generated file. It has no position, which every new line of the source would change.
func (o Omission) String() string {
	return fmt.Sprintf("The entry %s is left out: %s.", o.Entry.Name, o.Why.Message)
}

// Omissions returns the sentence of each entry that is left out, a paragraph apiece.
func (c *Chapter) Omissions() string {
	var sentences []string
	for _, o := range c.Omitted {
		sentences = append(sentences, o.String())
	}
	return strings.Join(sentences, "\n\n")
}

// Without returns a copy of c that lacks the omitted entries, and whatever only they reach.
func (c *Chapter) Without(omitted ...Omission) *Chapter {
	rest := *c
	rest.Omitted = slices.Concat(c.Omitted, omitted)
	rest.Entries = slices.DeleteFunc(slices.Clone(c.Entries), func(e *Entry) bool {
		return slices.ContainsFunc(omitted, func(o Omission) bool { return o.Entry == e })
	})
	rest.prune()
	return &rest
}

// Only returns a copy of c that holds nothing but e and what it reaches.
func (c *Chapter) Only(e *Entry) *Chapter {
	alone := *c
	alone.Entries, alone.Omitted = []*Entry{e}, nil
	alone.prune()
	return &alone
}

// prune drops what no entry reaches, and changes no list that c shares.
func (c *Chapter) prune() {
	var r Reach
	for _, e := range c.Entries {
		r.AddFunc(e.Func)
	}
	c.Consts, c.Tables, c.Funcs = Reached(&r, c.Consts), Reached(&r, c.Tables), Reached(&r, c.Funcs)
}

// Reached returns those of decls that r has, in their own order.
func Reached[D any](r *Reach, decls []D) []D {
	return slices.DeleteFunc(slices.Clone(decls), func(decl D) bool { return !r.seen[decl] })
}
