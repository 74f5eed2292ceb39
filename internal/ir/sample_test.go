package ir

// A sample is a valid chapter with every kind of node, and handles on the parts that tests spoil.
type sample struct {
	chapter     *Chapter
	entry       *Entry
	gain        *Const
	scale, main *Func
	product     *Apply // the body of scale

	nest   *Nest
	loop   *Loop
	branch *If
	load   *Load
	again  *Again
	store  *Store
	yield  *Yield
}

func i32(n int64) Literal   { return Literal{Type: I32, Value: I32.Int(n)} }
func f32(x float64) Literal { return Literal{Type: F32, Value: F32.Real(x)} }

func integer(name string) *Var { return &Var{Name: name, Type: I32} }
func device() *Var             { return &Var{Name: "dev", Type: Device} }

func op(op Op, result Type, args ...Expr) *Apply { return &Apply{Op: op, Type: result, Args: args} }

func yields(values ...Expr) *Block { return &Block{Exit: &Yield{Values: values}} }

func newSample() *sample {
	s := &sample{gain: &Const{Name: "gain", Expr: op(Add, I32, i32(1), i32(2)), Value: 3}}
	primes := &Table{Name: "primes", Elem: I32, Values: []Value{2, 3, 5}}
	b := &Buffer{Name: "b", Loaded: true, Stored: true}

	n := integer("n")
	s.product = op(Mul, I32, n, s.gain)
	s.scale = &Func{Name: "scale", Params: []*Var{n}, Results: []Result{{Type: I32}}, Body: yields(s.product)}

	waiting := &Barrier{Device: device(), Next: device()}
	wait := &Func{Name: "wait", Params: []*Var{waiting.Device}, Results: []Result{{Type: Device}}, Body: yields(waiting.Next)}
	wait.Body.Stmts = []Stmt{waiting}

	dev, count, gid := device(), integer("count"), integer("gid")
	turn, i, sum := device(), integer("i"), integer("sum")
	s.load = &Load{Next: device(), Result: integer("x"), Device: turn, Buffer: b, Index: i}
	s.again = &Again{Values: []Expr{s.load.Next, op(Add, I32, i, i32(1)), op(Add, I32, sum, s.load.Result)}}
	s.branch = &If{Cond: op(Eq, Bool, i, count), Then: yields(turn, sum), Else: &Block{Stmts: []Stmt{s.load}, Exit: s.again}}
	s.loop = &Loop{Vars: []*Var{turn, i, sum}, Init: []Expr{dev, i32(0), i32(0)}, Body: &Block{Exit: s.branch}}
	s.nest = &Nest{Results: []*Var{device(), integer("sum")}, Body: &Block{Exit: s.loop}}

	call := &Call{Results: []*Var{device()}, Func: wait, Args: []Expr{s.nest.Results[0]}}
	let := &Let{Var: integer("prime"), Value: &Lookup{Table: primes, Index: gid}}
	value := &Invoke{Func: s.scale, Args: []Expr{op(Add, I32, s.nest.Results[1], let.Var)}}
	s.store = &Store{Next: device(), Device: call.Results[0], Buffer: b, Index: gid, Value: value}
	s.yield = &Yield{Values: []Expr{s.store.Next}}
	s.main = &Func{
		Name: "total", Buffers: []*Buffer{b}, Params: []*Var{dev, count, gid}, Results: []Result{{Type: Device}},
		Body: &Block{Stmts: []Stmt{s.nest, call, let, s.store}, Exit: s.yield},
	}
	s.entry = &Entry{
		Name: "total", Func: s.main, Inputs: []Input{{Source: Uniform}, {Source: Gid}},
		Params: []Param{{Buffer: b}, {Uniform: count}}, Buffers: []*Buffer{b}, Workgroup: 256, Barrier: true,
	}
	s.chapter = &Chapter{
		Name: "Sums", Consts: []*Const{s.gain}, Tables: []*Table{primes},
		Funcs: []*Func{s.scale, wait, s.main}, Entries: []*Entry{s.entry},
	}
	return s
}

func (s *sample) program() *Program { return &Program{Chapters: []*Chapter{s.chapter}} }
