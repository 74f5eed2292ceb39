package demoplan

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/namer"
)

// The methods here read one value each. A nil node is a key that was left out:
// it gives a zero result and no fault, since need reports the keys that must be there.

var kindNames = map[unstable.Kind]string{
	unstable.Table:   "a table",
	unstable.Array:   "a list",
	unstable.String:  "a string",
	unstable.Bool:    "true or false",
	unstable.Integer: "a whole number",
	unstable.Float:   "a decimal number",
}

func (n *node) kindName() string { return cmp.Or(kindNames[n.kind], "a date or time") }

// is reports whether n is there and of the given kind.
func (c *checker) is(n *node, kind unstable.Kind) bool {
	if n != nil && n.kind != kind {
		c.faults.Errorf(n.pos, "%s takes %s here, not %s", n.key, kindNames[kind], n.kindName())
	}
	return n != nil && n.kind == kind
}

// children returns the values in a table or the items of a list.
func (c *checker) children(n *node, kind unstable.Kind) []*node {
	if !c.is(n, kind) {
		return nil
	}
	return n.children
}

// sections returns the tables written under [[header]].
func (c *checker) sections(n *node, header string) []*node {
	if n != nil && n.kind == unstable.Table {
		c.faults.Errorf(n.keyPos, "%s is a list of tables", n.key).Suggest("start each with [[%s]]", header)
		return nil
	}
	return c.children(n, unstable.Array)
}

// table reports whether n is a table, and refuses each of its keys that is not listed.
func (c *checker) table(n *node, what string, keys ...string) bool {
	if !c.is(n, unstable.Table) {
		return false
	}
	for _, field := range n.children {
		if !slices.Contains(keys, field.key) {
			field.meant = diag.Nearest(field.key, slices.Values(keys))
			c.faults.Errorf(field.keyPos, "unknown key %q in %s", field.key, what).
				Suggest("%s may have: %s", what, strings.Join(keys, ", ")).
				DidYouMean(field.key, slices.Values(keys))
		}
	}
	return true
}

// need returns the value of a key that a table must have.
func (c *checker) need(table *node, key, example string) *node {
	if table.get(key) == nil && !table.misspells(key) {
		c.faults.Errorf(table.keyPos, "%s has no %s", table.key, key).Suggest("add %s = %s", key, example)
	}
	return table.get(key)
}

// misspells reports whether n has a key that was probably meant as the given one.
// The fault for that key says so, and one for the missing key would only repeat it.
func (n *node) misspells(key string) bool {
	return n != nil && slices.ContainsFunc(n.children, func(field *node) bool { return field.meant == key })
}

func (c *checker) boolean(n *node) bool { return c.is(n, unstable.Bool) && n.text == "true" }

// integer returns a whole number from least to most, or else 0.
func (c *checker) integer(n *node, least, most int64) int64 {
	if !c.is(n, unstable.Integer) {
		return 0
	}
	value, err := strconv.ParseInt(n.text, 0, 64)
	if err != nil || value < least || value > most {
		c.faults.Errorf(n.pos, "%s must be from %d to %d, not %s", n.key, least, most, n.text)
		return 0
	}
	return value
}

// pair returns the items of a list of two, or else nothing.
func (c *checker) pair(n *node, example string) (first, second *node) {
	if n == nil {
		return nil, nil
	}
	if n.kind != unstable.Array || len(n.children) != 2 {
		c.faults.Errorf(n.pos, "%s takes a pair here", n.key).Suggest("write it like %s = %s", n.key, example)
		return nil, nil
	}
	return n.children[0], n.children[1]
}

// usableName matches what can be part of a file name and of an identifier.
var usableName = regexp.MustCompile(`^\pL[\pL\p{Nd}_-]{0,63}$`)

// A nameSet holds the names taken so far. Two names are the same to it if they would
// make one Go identifier, or one file name where case is ignored.
type nameSet map[string]diag.Note

func (c *checker) declare(taken nameSet, what, name string, pos diag.Pos) {
	if !usableName.MatchString(name) {
		c.faults.Errorf(pos, "%q cannot name a %s, because the name goes into file names and identifiers", name, what).
			Suggest("start with a letter, and use at most 64 letters, digits, hyphens and underscores")
		return
	}
	folded := strings.ToLower(namer.Pascal(name))
	if earlier, ok := taken[folded]; ok {
		fault := c.faults.Errorf(pos, "the %s name %s is taken", what, name).
			Suggest("rename one, by more than case, hyphens or underscores")
		fault.Notes = append(fault.Notes, earlier)
		return
	}
	taken[folded] = diag.Note{Pos: pos, Message: name + " is named here"}
}
