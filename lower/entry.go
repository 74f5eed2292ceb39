package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// A kernel is one attempt at lowering an entry.
type kernel struct {
	*chapter
	def   *typed.Def
	entry *ir.Entry

	params *discovery
	strays map[*ir.Func][]stray

	bound map[signature]*helper // the helpers that touch this entry's buffers
	open  map[signature]bool    // the helpers being lowered
	calls []call                // those being lowered, outermost first
	steps int
}

// entryDefs returns the definitions that a host can dispatch.
func entryDefs(source *typed.Chapter) []*typed.Def {
	const opening = "opening"
	called := map[*typed.Def]bool{}
	for _, def := range source.Defs {
		for _, used := range def.Uses {
			called[used] = called[used] || used != def && def.Name != opening
		}
	}
	return slices.DeleteFunc(slices.Clone(source.Defs), func(def *typed.Def) bool {
		return !def.Device || def.Name == opening || called[def] && gidOf(def) == nil && !isNamedKernel(def)
	})
}

// isNamedKernel reports whether def has the name that makes an entry for Codex's PTX plug.
// One that no host could call stays a helper: a filter's kernel-weight may well take a record.
func isNamedKernel(def *typed.Def) bool {
	return strings.HasPrefix(def.Name, "kernel-") && !slices.ContainsFunc(def.Params, func(param *typed.Local) bool {
		_, isScalar := widths{}.scalarType(param.Type)
		return !isScalar || !param.Written || param.Name == "_"
	})
}

// gidOf returns the parameter that takes the thread's number, if def has one.
func gidOf(def *typed.Def) *typed.Local {
	if n := len(def.Params); n > 0 && def.Params[n-1].Name == "gid" {
		return def.Params[n-1]
	}
	return nil
}

// lowerEntry returns the entry for def, or else the limit that it has overrun.
func (c *chapter) lowerEntry(def *typed.Def) (entry *ir.Entry, overrun *diag.Diagnostic) {
	entry = &ir.Entry{Name: def.Name, Doc: def.Prose, Pos: def.Pos}
	defer c.faults.Recover(def.Pos)
	if !c.checkParams(def) {
		return entry, nil
	}
	params := &discovery{buffers: map[*typed.Local]diag.Pos{}, numbers: map[*typed.Local]bool{}}
	for {
		k := &kernel{
			chapter: c, def: def, entry: new(*entry), params: params,
			strays: map[*ir.Func][]stray{}, bound: map[signature]*helper{}, open: map[signature]bool{},
		}
		if again, overrun := k.attempt(); !again {
			return k.entry, overrun
		}
	}
}

// checkParams reports whether a host can supply every parameter of def.
func (c *chapter) checkParams(def *typed.Def) bool {
	before := len(c.faults)
	for _, param := range def.Params {
		if !param.Written || param.Name == "_" {
			c.faults.Errorf(param.Pos, "%s is an entry, so each parameter in its signature needs a name", def.Name).
				Suggest("a host passes arguments by name; the thread's number is (gid), and comes last")
		} else if param == gidOf(def) && param.Type != typed.Integer {
			c.faults.Errorf(param.Pos, "gid is the thread's number, so its type must be Integer, not %s", param.Type).
				Suggest("declare it as Integer, or give it another name")
		} else if _, ok := c.scalarType(param.Type); !ok {
			c.faults.Errorf(param.Pos, "%s is an entry, and a host cannot pass it %s of type %s", def.Name, param.Name, param.Type).
				Suggest("pass Integers, Reals and Booleans; a [Device] definition is a helper if another calls it and its last parameter is not gid")
		}
	}
	return len(c.faults) == before
}

// attempt lowers the entry, and reports whether it has learnt more of which parameters are buffers.
func (k *kernel) attempt() (again bool, overrun *diag.Diagnostic) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case retraction:
			again = true
		case *diag.Diagnostic:
			overrun = reason
		default:
			panic(reason)
		}
	}()
	args := make([]value, len(k.def.Params))
	buffers := map[*typed.Local]*ir.Buffer{}
	for i, param := range k.def.Params {
		t, _ := k.scalarType(param.Type)
		if access, ok := k.params.buffers[param]; ok {
			buffers[param] = &ir.Buffer{Name: param.Name, Pos: param.Pos, Entry: k.entry, HalfFloats: true, Floats: true}
			args[i] = address{Buffer: buffers[param], access: access}
		} else {
			args[i] = scalar{expr: ir.Literal{Type: t}}
		}
	}
	// A type variable can only be in the result, which is discarded.
	typeArgs := slices.Repeat([]typed.Type{typed.Nothing}, len(k.def.TypeParams))
	main := k.lowerFunction(call{instance: instance{k.def, typeArgs}, args: args, pos: k.def.Pos}, true)
	k.entry.Func, k.entry.Barrier = main.fn, k.barriers[main.fn]
	k.entry.Buffers = bindingOrder(k.def, buffers)
	k.connect(buffers, main.indices)
	if k.discover() {
		return true, nil
	}
	k.settleSigns()
	return false, nil
}

// connect says where the parameters of the entry's function come from, and how it is dispatched.
func (k *kernel) connect(buffers map[*typed.Local]*ir.Buffer, indices []ir.Input) {
	e, gid := k.entry, gidOf(k.def)
	scalars := ir.Data(e.Func.Params)
	for _, param := range k.def.Params {
		switch {
		case buffers[param] != nil:
			e.Params = append(e.Params, ir.Param{Buffer: buffers[param]})
		case param == gid:
			e.Inputs = append(e.Inputs, ir.Input{Source: ir.Gid})
		default:
			e.Params = append(e.Params, ir.Param{Uniform: scalars[len(e.Inputs)]})
			e.Inputs = append(e.Inputs, ir.Input{Source: ir.Uniform})
		}
	}
	e.Inputs = append(e.Inputs, indices...)

	e.Workgroup = defaultWorkgroup(e)
	axial := slices.IndexFunc(indices, func(in ir.Input) bool { return in.Axis > 0 || in.Source == ir.GridDim })
	if e.Axes = axial >= 0; e.Axes && gid != nil {
		k.faults.Errorf(gid.Pos, "%s reaches %s, so its threads are numbered by axis and it cannot take gid", e.Name, indices[axial]).
			Suggest("remove gid, and compute block-idx-x * block-dim-x + thread-idx-x")
	}
}

// bindingOrder sorts the buffers as the original plug numbers them: first those that the entry's
// own text loads or stores, then those that it passes on, each kind in reading order.
func bindingOrder(def *typed.Def, buffers map[*typed.Local]*ir.Buffer) []*ir.Buffer {
	var accessed, named []*typed.Var
	typed.Walk(def.Body, func(e typed.Expr) {
		if v, ok := e.(*typed.Var); ok {
			named = append(named, v)
		} else {
			accessed = appendTerms(accessed, accessedBy(e))
		}
	})
	var order []*ir.Buffer
	for _, mentions := range [][]*typed.Var{accessed, named} {
		slices.SortStableFunc(mentions, func(a, b *typed.Var) int { return cmp.Compare(a.Pos.Start, b.Pos.Start) })
		for _, v := range mentions {
			if b := buffers[v.Local]; b != nil && !slices.Contains(order, b) {
				order = append(order, b)
			}
		}
	}
	return order
}

// appendTerms appends the names that e is a sum of.
func appendTerms(terms []*typed.Var, e typed.Expr) []*typed.Var {
	if v, ok := e.(*typed.Var); ok {
		return append(terms, v)
	} else if op, ok := e.(*typed.Op); ok && (op.Prim == typed.Add || op.Prim == typed.Sub) {
		return appendTerms(appendTerms(terms, op.Args[0]), op.Args[1])
	}
	return terms
}

// accessedBy returns the first argument of e if that touches memory, and otherwise nil.
func accessedBy(e typed.Expr) typed.Expr {
	switch e := e.(type) {
	case *typed.Op:
		if _, ok := accessors[e.Prim]; ok {
			return e.Args[0]
		}
	case *typed.Call:
		if ref, ok := e.Fn.(*typed.Ref); ok && isAccessor(ref.Def) {
			return e.Args[0]
		}
	default: // Only those two have arguments that may be buffers.
	}
	return nil
}
