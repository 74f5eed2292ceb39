package ir

import "slices"

// A Reach gathers what some functions refer to, however indirectly. It lists
// each thing once, after those that it needs. The zero Reach is empty.
type Reach struct {
	// Skip, if not nil, reports whether to leave out a function and not look inside it.
	Skip func(*Func) bool

	Consts []*Const
	Tables []*Table
	Funcs  []*Func

	seen map[any]bool
}

// AddFunc adds f and all that it refers to.
func (r *Reach) AddFunc(f *Func) {
	if r.isNew(f) && (r.Skip == nil || !r.Skip(f)) {
		for n := range f.Body.Nodes() {
			r.add(n)
		}
		r.Funcs = append(r.Funcs, f)
	}
}

// AddConst adds k and the constants that it names.
func (r *Reach) AddConst(k *Const) {
	if r.isNew(k) {
		r.addAll(k.Expr)
		r.Consts = append(r.Consts, k)
	}
}

func (r *Reach) addAll(exprs ...Expr) {
	for _, e := range exprs {
		for n := range Walk(e) {
			r.add(n)
		}
	}
}

func (r *Reach) add(n Node) {
	switch n := n.(type) {
	case *Const:
		r.AddConst(n)
	case *Lookup:
		if r.isNew(n.Table) {
			r.addAll(n.Table.Rows...)
			r.Tables = append(r.Tables, n.Table)
		}
	default:
		if f := Callee(n); f != nil {
			r.AddFunc(f)
		}
	}
}

func (r *Reach) isNew(thing any) bool {
	if r.seen == nil {
		r.seen = map[any]bool{}
	}
	seen := r.seen[thing]
	r.seen[thing] = true
	return !seen
}

// Reaches reports whether f, or any function that it calls, has an N.
func Reaches[N Node](f *Func) bool {
	var r Reach
	r.AddFunc(f)
	return slices.ContainsFunc(r.Funcs, func(f *Func) bool { return Has[N](f.Body.Nodes()) })
}

// Owners returns, for each function of c, the first entry that reaches it.
func (c *Chapter) Owners() map[*Func]*Entry {
	var r Reach
	owners := map[*Func]*Entry{}
	for _, e := range c.Entries {
		r.AddFunc(e.Func)
		for _, f := range r.Funcs[len(owners):] {
			owners[f] = e
		}
	}
	return owners
}
