package check

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A body checks one definition and builds its tree.
type body struct {
	*Chapter
	sym *symbol

	locals map[string]*typed.Local
	hidden []shadow // what each binding in scope replaced in locals, oldest first

	frame   *frame
	uses    map[*symbol]bool
	slots   []*typed.Type // every type in the tree, for finish to settle
	pending []func()      // checks that wait for inference to end
}

type shadow struct {
	name  string
	local *typed.Local
}

// A frame is the definition or the lambda to which an effect is charged.
type frame struct {
	name      string
	effects   []string
	infers    bool // effects grows instead of being checked
	performed int  // effects so far
	depth     int  // how many lambdas are around it
}

func (ch *Chapter) checkBody(sym *symbol) *body {
	b := &body{Chapter: ch, sym: sym, locals: map[string]*typed.Local{}, uses: map[*symbol]bool{}, frame: &frame{name: sym.name, effects: sym.effects}}
	def, params := sym.def, sym.equation.Params
	def.TypeParams, def.Result = sym.params, sym.typ
	fn, isFunc := sym.typ.(*typed.Func)
	switch {
	case sym.typ == invalid:
	case isFunc && len(params) <= len(fn.Params):
		b.frame.effects, def.Result = fn.Effects, fn.Result
		def.Params, def.Body = b.function(params, sym.equation.Body, fn)
	case len(params) == 0:
		def.Body = b.storeResult(b.check(sym.equation.Body, sym.typ), sym.typ)
	default:
		b.wrongParams()
	}
	def.Device = slices.Contains(b.frame.effects, "Device")
	b.slots = append(b.slots, &def.Result)
	return b
}

func (b *body) wrongParams() {
	declared := 0
	if fn, ok := b.sym.typ.(*typed.Func); ok {
		declared = len(fn.Params)
	}
	equation := b.sym.equation
	b.errorf(b.At(equation.Name), "%s has %s here, but %d in its signature", b.sym.name, count(len(equation.Params), "parameter"), declared).
		Note(b.sym.pos, "the signature is here")
}

// function checks the parameters and the body of a function of type fn.
// If parameters are left out, the body is a function that takes the rest.
func (b *body) function(names []syntax.Param, source *syntax.Expr, fn *typed.Func) (params []*typed.Local, result typed.Expr) {
	defer b.leave(len(b.hidden))
	var steps sequence
	for i, param := range names {
		if name := param.Name.Value; name != "_" && slices.ContainsFunc(params, func(l *typed.Local) bool { return l.Name == name }) {
			b.errorf(b.At(param.Name), "two parameters are called %s", name).Suggest("rename one of them")
		}
		local := b.bind(param.Name, fn.Params[i])
		params, local.Bounds = append(params, local), unenforced(local.Type)
		if b.ranges(local.Type) != typed.Nothing {
			steps = append(steps, step{value: b.keep(b.read(local, local.Pos), b.ranges(local.Type)), local: b.bind(param.Name, local.Type)})
		}
	}
	if len(names) == len(fn.Params) {
		return params, b.wrap(steps, b.storeResult(b.check(source, fn.Result), fn.Result))
	}
	rest := &typed.Func{Params: fn.Params[len(names):], Effects: fn.Effects, Result: fn.Result}
	callee := b.infer(source, rest)
	pos := callee.Info().Pos
	if _, ok := resolve(typeOf(callee)).(*typed.Func); !ok && b.frame.name == b.sym.name && typeOf(callee) != invalid {
		b.wrongParams()
	} else {
		b.expect(callee, rest)
	}
	more, args := b.freshParams(rest.Params, pos)
	for i, param := range more {
		param.Bounds = unenforced(rest.Params[i])
	}
	result = b.node(&typed.Call{Fn: b.storeResult(callee, rest), Args: args}, pos, fn.Result)
	return append(params, more...), b.wrap(steps, noteBounds(result, fn.Result))
}

// finish runs the checks that were put off, and gives the tree its final types.
func (b *body) finish() {
	for _, check := range b.pending {
		check()
	}
	for _, slot := range b.slots {
		*slot = settle(*slot, true)
	}
}

// node gives e its position and type.
func (b *body) node(e typed.Expr, pos diag.Pos, t typed.Type) typed.Expr {
	info := e.Info()
	info.Pos, info.Type = pos, t
	b.slots = append(b.slots, &info.Type)
	return e
}

func (b *body) op(prim typed.Prim, pos diag.Pos, t typed.Type, args ...typed.Expr) typed.Expr {
	return b.node(&typed.Op{Prim: prim, Args: args}, pos, t)
}

func (b *body) intLit(value int64, pos diag.Pos) typed.Expr {
	return b.node(&typed.IntLit{Value: value}, pos, typed.Integer)
}

// faulty stands for an expression whose fault has been reported.
func (b *body) faulty(pos diag.Pos) typed.Expr { return b.node(&typed.Refused{}, pos, invalid) }

// refuse stands for valid Codex that has no translation.
func (b *body) refuse(pos diag.Pos, t typed.Type, what, why string) typed.Expr {
	return b.node(&typed.Refused{Message: what + " cannot be translated: " + why}, pos, t)
}

func typeOf(e typed.Expr) typed.Type { return e.Info().Type }

func (b *body) newLocal(name string, pos diag.Pos, t typed.Type) *typed.Local {
	local := &typed.Local{Name: name, Pos: pos, Type: t}
	b.slots = append(b.slots, &local.Type)
	return local
}

// freshParams returns parameters that no name reaches, and a use of each.
func (b *body) freshParams(types []typed.Type, pos diag.Pos) (params []*typed.Local, uses []typed.Expr) {
	for _, t := range types {
		param := b.newLocal("arg", pos, t)
		params, uses = append(params, param), append(uses, b.read(param, pos))
	}
	return params, uses
}

func (b *body) read(local *typed.Local, pos diag.Pos) typed.Expr {
	return b.node(&typed.Var{Local: local}, pos, local.Type)
}

// bind brings a name into scope, until leave is called with an earlier len(b.hidden).
func (b *body) bind(name syntax.Token, t typed.Type) *typed.Local {
	local := b.newLocal(name.Value, b.At(name), t)
	local.Written = true
	b.mention(local.Pos, binding{t, b.innermost()})
	b.hidden = append(b.hidden, shadow{local.Name, b.locals[local.Name]})
	b.locals[local.Name] = local
	return local
}

func (b *body) leave(depth int) {
	for _, old := range slices.Backward(b.hidden[depth:]) {
		if b.locals[old.name] = old.local; old.local == nil {
			delete(b.locals, old.name)
		}
	}
	b.hidden = b.hidden[:depth]
}

// A sequence is values to evaluate, in order, before some result.
type sequence []step

type step struct {
	local *typed.Local // nil if the value is dropped
	value typed.Expr
}

// hold has e evaluated once, by steps, and returns an expression that can be repeated or moved.
func (b *body) hold(steps *sequence, name string, e typed.Expr) typed.Expr {
	switch e.(type) {
	case *typed.Var, *typed.IntLit, *typed.RealLit, *typed.BoolLit:
		return e
	default:
		local := b.newLocal(name, e.Info().Pos, typeOf(e))
		*steps = append(*steps, step{local, e})
		return b.read(local, local.Pos)
	}
}

func (b *body) wrap(steps sequence, result typed.Expr) typed.Expr {
	pos := result.Info().Pos
	for _, s := range slices.Backward(steps) {
		result = b.node(&typed.Let{Local: s.local, Value: s.value, Body: result}, pos, typeOf(result))
	}
	return result
}

// check returns the tree of an expression that must have the type want.
func (b *body) check(e *syntax.Expr, want typed.Type) typed.Expr {
	return b.expect(b.infer(e, want), want)
}

func (b *body) expect(e typed.Expr, want typed.Type) typed.Expr {
	got, pos := typeOf(e), e.Info().Pos
	if !fits(got, want) {
		if resolve(got) == invalid || resolve(want) == invalid { // as become leaves it
			b.errorf(pos, "this needs a type that contains itself, or has more than %d parts", maxTypeSize)
		} else {
			suggestConversion(b.errorf(pos, "this is %s, but %s is needed", describe(got), describe(want)), "", e, want)
		}
		return b.faulty(pos)
	}
	b.checkLiterals(e, want)
	return e
}

// describe spells a type with its article.
func describe(t typed.Type) string {
	text := t.String()
	if _, ok := resolve(t).(*typed.Func); ok {
		return "a function (" + text + ")"
	}
	if strings.ContainsAny(text[:1], "AEIOU") {
		return "an " + text
	}
	return "a " + text
}

// conversions holds the function that turns one basic type into another.
var conversions = map[[2]typed.Type]string{
	{typed.Integer, typed.Real}: "real-from-int", {typed.Integer, typed.Approx}: "real-approx-from-int",
	{typed.Real, typed.Integer}: "real-to-int", {typed.Approx, typed.Integer}: "real-approx-to-int",
	{typed.Real, typed.Approx}: "to-real-approx", {typed.Approx, typed.Real}: "from-real-approx",
	{typed.Boolean, typed.Integer}: "if … then 1 else 0", {typed.Integer, typed.Boolean}: "a comparison such as … /= 0",
}

// suggestConversion gives fault, after the lead, the likely way to make a want of e.
func suggestConversion(fault *diag.Diagnostic, lead string, e typed.Expr, want typed.Type) {
	if how := conversion(e, want); how != "" {
		fault.Suggest("%s%s", lead, how)
	}
	if lit, ok := e.(*typed.IntLit); ok && !lit.Hex && lit.Type == typed.Integer && resolve(want) == typed.Real {
		fault.Replace(after(lit.Pos), ".0")
	}
}

// conversion returns the likely way to make a want of e, or "".
func conversion(e typed.Expr, want typed.Type) string {
	got, want := resolve(typeOf(e)), resolve(want)
	if _, ok := e.(*typed.IntLit); ok && want == typed.Real {
		return "write the number with .0, or convert it with real-from-int"
	}
	if u, ok := want.(*unit); ok && got == u.under {
		return "make one with " + u.name + " (…)"
	}
	if fn, ok := got.(*typed.Func); ok && fn.Result == want {
		return "give it " + count(len(fn.Params), "more argument") + "; a call that spans lines needs brackets around it"
	}
	if how := conversions[[2]typed.Type{got, want}]; how != "" {
		return "convert it with " + how
	}
	return ""
}
