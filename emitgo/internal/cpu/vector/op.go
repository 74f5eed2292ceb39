package vector

// An Op is an operation. A target spells each of them.
type Op uint8

// The operations.
const (
	_ Op = iota

	// Operations on vectors of integers. Eq and Lt give masks.

	Add
	Sub
	Mul
	MulHigh // b is the same in every lane
	Div
	Min
	Max
	Abs
	And
	Or
	Xor
	Shl
	Shr
	ShrU
	ShlBy // by Imm, as are the next two
	ShrBy
	ShrUBy
	Eq
	Lt
	ToReal
	FromHalf // a is below 2^16

	// Operations on vectors of reals.

	AddReal
	SubReal
	MulReal
	DivReal
	MinReal // a if a < b, otherwise b
	MaxReal // a if a > b, otherwise b
	Minimum // NaN if either is, and -0 is below 0; likewise the next
	Maximum
	MinNumber // the same, but if only one is a quiet NaN, the other
	MaxNumber
	Sqrt
	Floor
	Ceil
	EqReal
	LtReal
	LeReal
	ToInt  // of a real that is no NaN, and not above the highest integer
	ToHalf // the nearest, and of two the even one

	// Operations on masks.

	AndMask
	AndNotMask // a and not b
	OrMask
	NotMask // b holds in every lane
	ToWords // all ones where a holds
	ToMask  // the reverse
	Blend   // b where a holds, otherwise c
	Keep    // b where a holds, otherwise 0

	// Operations on scalars. None traps, even on a divisor of zero.

	AddScalar
	SubScalar
	MulScalar
	MulHighScalar
	DivScalar
	MinScalar
	MaxScalar
	AbsScalar
	AndScalar
	OrScalar
	XorScalar
	ShlScalar
	ShrScalar
	ShrUScalar
	EqScalar
	LtScalar
	SelectScalar // b if a holds, otherwise c
	Log2         // as in package graph
	Reciprocal   // likewise

	// Moves.

	Copy        // of any class
	Declare     // Dst is alive from here, though not every path sets it
	Spread      // a scalar to every lane
	SpreadMask  // a truth value to every lane
	SpreadFirst // the first lane of a vector to every lane
	First       // the first lane, as a scalar
	FirstMask
	Permute   // for each lane of b, that lane of a
	Shuffle   // the same of a and b, by the constant c, in which [FromSecond] marks b's
	PickBytes // for each byte of b, that byte of a
	Word      // element Imm of the tile's Field
	Uniform   // number Imm
	Base      // a pointer to buffer Imm
	Length    // its words

	// Operations on the words at the pointer a, plus Imm, plus the scalar b if there is one. They check nothing.

	Address
	LoadScalar
	LoadOne     // a word, to every lane
	LoadRun     // a word for each lane
	StoreRun    // of c
	StoreMasked // of c where e holds
	StoreScalar // of c
	AddTo       // of the scalar c
	Prefetch    // a hint, for any address at all

	// Operations on the halves at the pointer a, plus the scalar b of them. They check nothing.

	LoadHalves  // one for each lane
	StoreHalves // the low bits of each lane of c
	StoreHalf   // those of the scalar c

	// Operations on the word at the pointer a, by the scalar b, which are one step for all processors. Each gives what it found.

	LockedAdd
	LockedExchange
	LockedSwap // if it is the scalar c

	// Operations on the words at the pointer a alone, which check nothing either. A record has Imm members, which pass
	// through registers of the machine's own, so nothing comes between those operations and the ones on the members.

	LoadSpaced  // words that lie the constant c apart
	StoreSpaced // of c, the constant e apart
	LoadRecords // one for each lane
	Member      // number Imm of each
	SetMember
	StoreRecords

	// Operations on buffer Imm, by the vector of indices a. Outside the buffer they load 0 and store nothing.
	// A block, at the pointer b, is as many vectors as there are lanes. Its n'th has each lane's word at its index plus n.

	Gather
	LoadEdge // a run, from the scalar a on
	Scatter  // of b where c holds, lowest lane first
	LoadBlock
	StoreBlock // of the n'th vector in the lanes of c that have bit n set

	// Control. Only a jump to a Loop goes back.

	Label
	Loop // the label at the top of a loop, which is entered by falling into it
	Jump
	JumpIfNone // if the mask a holds in no lane, and nor does b, which only a machine with QuickMasks is given
	JumpIfAll
	JumpIfNotAll
	JumpIfBits  // if the vectors a and b have any bit in common
	JumpIfEqual // of the scalars a and b, as are the next five
	JumpIfUnequal
	JumpIfLess
	JumpIfNotLess
	JumpIfBelow // unsigned
	JumpIfNotBelow
	JumpIfBeyond // if a + b*c is not below e, all unsigned and with no wrapping
	Poll         // counts Imm of work, and pauses the tile when there has been enough
	Stray        // ends the tile: the lanes of a that are not 0 would store outside shared memory

	endOfOps
)

// FromSecond is added to the number of a lane, in the pattern of a [Shuffle], along with the number of lanes.
const FromSecond = -1 << 31

var opNames = [endOfOps]string{
	Add: "add", Sub: "sub", Mul: "mul", MulHigh: "mulhigh", Div: "div",
	Min: "min", Max: "max", Abs: "abs", And: "and", Or: "or",
	Xor: "xor", Shl: "shl", Shr: "shr", ShrU: "shru", ShlBy: "shlby",
	ShrBy: "shrby", ShrUBy: "shruby", Eq: "eq", Lt: "lt", ToReal: "toreal",
	AddReal: "add.real", SubReal: "sub.real", MulReal: "mul.real", DivReal: "div.real", MinReal: "min.real",
	MaxReal: "max.real", Sqrt: "sqrt", Floor: "floor", Ceil: "ceil", EqReal: "eq.real",
	LtReal: "lt.real", LeReal: "le.real", ToInt: "toint",
	AndMask: "and.mask", AndNotMask: "andnot.mask", OrMask: "or.mask", NotMask: "not.mask", ToWords: "towords",
	ToMask: "tomask", Blend: "blend", Keep: "keep",
	AddScalar: "add.scalar", SubScalar: "sub.scalar", MulScalar: "mul.scalar", MulHighScalar: "mulhigh.scalar", DivScalar: "div.scalar",
	MinScalar: "min.scalar", MaxScalar: "max.scalar", AbsScalar: "abs.scalar", AndScalar: "and.scalar", OrScalar: "or.scalar",
	XorScalar: "xor.scalar", ShlScalar: "shl.scalar", ShrScalar: "shr.scalar", ShrUScalar: "shru.scalar", EqScalar: "eq.scalar",
	LtScalar: "lt.scalar", SelectScalar: "select.scalar", Log2: "log2", Reciprocal: "reciprocal",
	Copy: "copy", Declare: "declare", Spread: "spread", SpreadMask: "spread.mask", SpreadFirst: "spread.first",
	First: "first", FirstMask: "first.mask", Permute: "permute", Shuffle: "shuffle", Word: "word", Uniform: "uniform",
	Base: "base", Length: "length",
	Address: "address", LoadScalar: "load.scalar", LoadOne: "load.one", LoadRun: "load.run", StoreRun: "store.run",
	StoreMasked: "store.masked", Prefetch: "prefetch",
	Gather: "gather", LoadEdge: "load.edge", Scatter: "scatter", LoadBlock: "load.block", StoreBlock: "store.block",
	Minimum: "minimum", Maximum: "maximum", MinNumber: "min.number", MaxNumber: "max.number", PickBytes: "pick.bytes",
	LoadSpaced: "load.spaced", StoreSpaced: "store.spaced", LoadRecords: "load.records", StoreRecords: "store.records",
	Member: "member", SetMember: "set.member",
	FromHalf: "fromhalf", ToHalf: "tohalf", LoadHalves: "load.halves", StoreHalves: "store.halves", StoreHalf: "store.half",
	StoreScalar: "store.scalar", AddTo: "addto", LockedAdd: "locked.add", LockedExchange: "locked.exchange", LockedSwap: "locked.swap",
	Label: "label", Loop: "loop", Jump: "jump", JumpIfNone: "jump.none",
	JumpIfAll: "jump.all", JumpIfNotAll: "jump.notall", JumpIfBits: "jump.bits", JumpIfEqual: "jump.equal", JumpIfUnequal: "jump.unequal",
	JumpIfLess: "jump.less", JumpIfNotLess: "jump.notless", JumpIfBelow: "jump.below", JumpIfNotBelow: "jump.notbelow", JumpIfBeyond: "jump.beyond",
	Poll: "poll", Stray: "stray",
}

func (op Op) String() string { return opNames[op] }

// Ops returns the operations that a machine's programs may have.
func (m Machine) Ops() (ops []Op) {
	for op := Op(1); op < endOfOps; op++ {
		if m.has(op) {
			ops = append(ops, op)
		}
	}
	return ops
}

func (m Machine) has(op Op) bool {
	switch {
	case Minimum <= op && op <= MaxNumber:
		return m.NativeExtremes
	case op == PickBytes, LoadSpaced <= op && op <= StoreRecords:
		return m.Lanewise
	case op == Permute, op == Shuffle:
		return !m.Lanewise
	}
	return true
}

// gives returns the class of what op sets, if that does not depend on its arguments.
func (op Op) gives() Class {
	switch {
	case op == Eq, op == Lt, EqReal <= op && op <= LeReal, AndMask <= op && op <= NotMask, op == ToMask, op == SpreadMask:
		return Mask
	case AddScalar <= op && op <= Reciprocal, op == First, op == FirstMask, op == Word, op == Uniform, op == Length, op == LoadScalar, op.locks():
		return Scalar
	case op == Base, op == Address:
		return Pointer
	}
	return Vector
}

// locks reports whether op has an effect besides what it gives.
func (op Op) locks() bool { return LockedAdd <= op && op <= LockedSwap }

// cost estimates the time that op takes, for pausing.
func (op Op) cost() int {
	//exhaustive:ignore The rest are quick.
	switch op {
	case LoadBlock, StoreBlock, LockedAdd, LockedExchange, LockedSwap:
		return 100
	case Gather, Scatter, Div, DivScalar, DivReal, Sqrt:
		return 20
	default:
		return 1
	}
}
