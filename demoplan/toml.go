package demoplan

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/diag"
)

// A node is a TOML value that knows where it was written, which a decoded
// struct would not. Tables and arrays have one kind each, however they are spelt.
type node struct {
	kind     unstable.Kind
	key      string // in its table; an item has the key of its array
	keyPos   diag.Pos
	pos      diag.Pos
	text     string  // of a scalar, with a string's escapes undone
	children []*node // in the order written
	byKey    map[string]*node
	meant    string // if its key is unknown, the key that it probably misspells
}

func newTable(key string, pos diag.Pos) *node {
	return &node{kind: unstable.Table, key: key, keyPos: pos, pos: pos}
}

// get returns the value of a key, or nil if n is nil or lacks it.
func (n *node) get(key string) *node {
	if n == nil {
		return nil
	}
	return n.byKey[key]
}

// parse returns the top-level table of a document.
func parse(file *diag.File) (*node, error) {
	if strings.Count(file.Text, "=")+strings.Count(file.Text, "[") > maxPlanItems {
		return nil, diag.Errorf(file.Span(0, 0), "a plan may have at most %d keys, tables and lists", maxPlanItems)
	}
	// Decoding finds what the parser alone lets through, such as a repeated key.
	if err := toml.Unmarshal([]byte(file.Text), new(map[string]any)); err != nil {
		return nil, syntaxFault(file, err)
	}
	var parser unstable.Parser
	parser.Reset([]byte(file.Text))
	tree := treeBuilder{file}
	root := newTable("", file.Span(0, 0))
	for table := root; parser.NextExpression(); {
		//exhaustive:ignore The parser gives no other expression.
		switch expr := parser.Expression(); expr.Kind {
		case unstable.Table:
			table = tree.reach(root, expr.Key())
		case unstable.ArrayTable:
			table = tree.appendTable(root, expr.Key())
		case unstable.KeyValue:
			tree.assign(table, expr)
		}
	}
	return root, parser.Error()
}

func syntaxFault(file *diag.File, err error) error {
	decoding, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return diag.Errorf(file.Span(0, 0), "%v", err)
	}
	line, column := decoding.Position()
	offset := column - 1
	for _, text := range strings.SplitAfterN(file.Text, "\n", line)[:line-1] {
		offset += len(text)
	}
	pos := file.Span(offset, offset)
	// The library would name only the first byte of such a character.
	if char, size := utf8.DecodeRuneInString(file.Text[offset:]); size > 1 {
		return diag.Errorf(pos, "this is not TOML: the character %#U may stand only in a string or a comment", char).
			Suggest(`use plain spaces, and the plain quotation mark "`)
	}
	return diag.Errorf(pos, "this is not TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
}

// A treeBuilder makes nodes from the expressions of a valid document.
type treeBuilder struct{ file *diag.File }

func (t treeBuilder) span(n *unstable.Node) diag.Pos {
	return t.file.Span(int(n.Raw.Offset), int(n.Raw.Offset+n.Raw.Length))
}

// reach follows a dotted key from n, making tables on the way.
func (t treeBuilder) reach(n *node, key unstable.Iterator) *node {
	for key.Next() {
		if n.kind == unstable.Array {
			n = n.children[len(n.children)-1]
		}
		name := string(key.Node().Data)
		if n.byKey == nil {
			n.byKey = map[string]*node{}
		}
		if n.byKey[name] == nil {
			n.byKey[name] = newTable(name, t.span(key.Node()))
			n.children = append(n.children, n.byKey[name])
		}
		n = n.byKey[name]
	}
	return n
}

// appendTable starts the table of a [[key]] header.
func (t treeBuilder) appendTable(root *node, key unstable.Iterator) *node {
	array := t.reach(root, key)
	array.kind = unstable.Array
	table := newTable(array.key, diag.Pos{})
	for key.Next() { // the last part of the key stands for the table
		table.keyPos, table.pos = t.span(key.Node()), t.span(key.Node())
	}
	array.children = append(array.children, table)
	return table
}

func (t treeBuilder) assign(table *node, pair *unstable.Node) {
	t.fill(t.reach(table, pair.Key()), pair.Value())
}

// fill turns n, an empty table, into value.
func (t treeBuilder) fill(n *node, value *unstable.Node) {
	//exhaustive:ignore The rest have no parts.
	switch parts := value.Children(); value.Kind {
	case unstable.InlineTable:
		n.pos = t.span(value)
		for parts.Next() {
			t.assign(n, parts.Node())
		}
	case unstable.Array:
		n.kind = unstable.Array
		for parts.Next() {
			item := newTable(n.key, n.keyPos)
			t.fill(item, parts.Node())
			n.children = append(n.children, item)
		}
		if len(n.children) > 0 { // the parser keeps no place for the brackets
			n.pos = n.children[0].pos.To(n.children[len(n.children)-1].pos)
		}
	default:
		n.kind, n.pos, n.text = value.Kind, t.span(value), string(value.Data)
	}
}
