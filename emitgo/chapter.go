package emitgo

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// vettedMethods are the names for which go vet demands a standard signature.
var vettedMethods = strings.Fields(`GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune
	UnmarshalJSON UnmarshalXML UnreadByte UnreadRune WriteByte`)

// A chapter is an ir.Chapter with its names in Go. Its entries and functions
// are methods of an empty type, which keeps their names short. Constants and
// tables cannot be, so they carry the chapter's name.
type chapter struct {
	*ir.Chapter
	ident   string
	entries []*entry

	methods *namer.Scope
	globals *namer.Scope
	funcs   map[*ir.Func]string
	consts  map[*ir.Const]string
	tables  map[*ir.Table]string
	paces   pacer

	shaped    *ir.Chapter // the copy with records, which the plain functions spell
	structs   map[ir.Type]structure
	variables map[*ir.Const]bool // the constants that Go can hold only in a variable
}

func newChapter(source *ir.Chapter) *chapter {
	c := &chapter{
		Chapter:   source,
		ident:     namer.Pascal(source.Name),
		methods:   namer.New(slices.Concat(keywords, vettedMethods)...),
		globals:   namer.New(),
		funcs:     map[*ir.Func]string{},
		consts:    map[*ir.Const]string{},
		tables:    map[*ir.Table]string{},
		paces:     pacer{},
		structs:   map[ir.Type]structure{},
		variables: map[*ir.Const]bool{},
	}
	for _, e := range source.Entries {
		c.entries = append(c.entries, newEntry(c, e))
	}
	return c
}

// fileName has no underscore before _gen, so go build reads nothing into a
// chapter called RobotArm or DepthTest.
func (c *chapter) fileName() string { return strings.ToLower(c.ident) + "_gen.go" }

func (c *chapter) typeName() string { return c.ident + "_Chapter" }

// global declares an unexported name at package level.
func (c *chapter) global(name string) string {
	return c.globals.Name(namer.Camel(c.ident) + "_" + namer.Camel(name))
}

func (c *chapter) generate(options Options, faults *diag.List) files {
	c.regroup()
	f, plain := newFile(options.Package, "chapter", c.Name), c.plainForms(cmp.Or(options.partSize, partSize))
	summary := fmt.Sprintf("%s holds the entries of the chapter %s.", c.ident, c.Name)
	f.Add(comment(summary, c.Doc, c.Omissions())).Var().Id(c.ident).Id(c.typeName()).Line()
	f.Add(comment(fmt.Sprintf("%s is the type of [%s].", c.typeName(), c.ident))).Type().Id(c.typeName()).Struct().Line()
	if exports := c.exports(); len(exports) > 0 {
		f.Add(comment(fmt.Sprintf("The constants of the chapter %s.", c.Name))).Const().Defs(exports...).Line()
	}
	for _, e := range c.entries {
		faults.Guard(e.Pos, func() { e.declare(f, options, faults) })
	}
	for _, r := range c.usedRecords(plain) {
		f.Add(c.structure(r)).Line()
	}
	c.constants(f)
	for _, table := range c.shaped.Tables {
		f.Add(c.table(table)).Line()
	}
	owners := c.shaped.Owners()
	for _, fn := range c.shaped.Funcs {
		for _, part := range plain[fn] {
			faults.Guard(owners[fn].Pos, func() { f.Add(c.function(part)).Line() })
		}
	}
	if faults.Err() != nil {
		return nil
	}
	out := render(c.fileName(), f, faults)
	maps.Copy(out, c.tileFiles(options))
	return out
}

// plainForms returns what each function becomes in plain Go: itself, or its parts, or nothing if it reaches a barrier.
func (c *chapter) plainForms(most int) map[*ir.Func][]*ir.Func {
	plain := map[*ir.Func][]*ir.Func{}
	for _, fn := range c.shaped.Funcs {
		waits := false
		for n := range fn.Body.Nodes() {
			_, isBarrier := n.(*ir.Barrier)
			waits = waits || isBarrier || ir.Callee(n) != nil && plain[ir.Callee(n)] == nil
		}
		if waits {
			continue
		}
		plain[fn] = divide(fn, most)
		if rest := plain[fn][0]; rest != fn { // It stands in for fn.
			c.funcs[rest], c.paces[fn] = c.funcName(fn), c.paces.function(rest)
		}
	}
	return plain
}

// declare optimises e, and adds its arguments and methods to f.
func (e *entry) declare(f *jen.File, options Options, faults *diag.List) {
	if e.optimise(options, faults); e.Barrier && e.kernel == nil {
		return
	}
	f.Add(e.argsType()).Line()
	f.Add(e.method()).Line()
	if !e.Barrier {
		f.Add(e.runner()).Line()
	}
}

// funcName returns the name of the method that fn becomes.
func (c *chapter) funcName(fn *ir.Func) string {
	if c.funcs[fn] == "" {
		c.funcs[fn] = c.methods.Name(namer.Camel(fn.Name))
	}
	return c.funcs[fn]
}

// constants declares the chapter's constants. A record, and what is computed from one, is a variable.
func (c *chapter) constants(f *jen.File) {
	var constants, variables []jen.Code
	for _, k := range c.shaped.Consts {
		value := (&speller{chapter: c}).expr(k.Expr)
		if !value.typ.IsRecord() && !literal(ir.Literal{Type: value.typ, Value: k.Value}).constant {
			continue
		}
		c.consts[k], c.variables[k] = c.global(k.Name), !value.constant
		if spec := comment(k.Doc).Id(c.consts[k]); value.constant {
			constants = append(constants, spec.Id(goTypes[value.typ]).Op("=").Add(value.code))
		} else {
			variables = append(variables, spec.Op("=").Add(value.code))
		}
	}
	if len(constants) > 0 {
		f.Const().Defs(constants...).Line()
	}
	if len(variables) > 0 {
		f.Var().Defs(variables...).Line()
	}
}

func (c *chapter) table(t *ir.Table) jen.Code {
	c.tables[t] = c.global(t.Name)
	perLine, outside := 8, &speller{chapter: c}
	var rows, lines []jen.Code
	for _, row := range t.Rows {
		if made, ok := row.(*ir.Make); ok {
			perLine, rows = 1, append(rows, outside.fields(made))
		} else {
			rows = append(rows, outside.expr(row).code)
		}
	}
	for _, v := range t.Values {
		rows = append(rows, literal(ir.Literal{Type: t.Elem, Value: v}).code)
	}
	for line := range slices.Chunk(rows, perLine) {
		lines = append(lines, jen.List(line...))
	}
	return comment(t.Doc).Var().Id(c.tables[t]).Op("=").Index(jen.Op("...")).Id(c.goType(t.Elem)).Add(composite(lines...))
}

// composite spells the braces of a composite literal, an element to a line.
func composite(elements ...jen.Code) jen.Code {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}
