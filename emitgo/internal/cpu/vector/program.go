// Package vector runs a scheduled kernel on many threads at once, a thread to a
// lane. It turns branches into masks, keeps what is the same in every lane apart
// from what is not, and gives a list of instructions that name no processor.
//
// A lane whose thread is not running holds rubbish. That is harmless, since no
// operation traps, loads check their bounds, and stores and loops take a mask.
package vector

// A Shape is how many threads run together.
type Shape struct {
	Lanes int // in a register
	Ways  int // registers in flight side by side, which hides the latency of each
}

// maxWays bounds Shape.Ways.
const maxWays = 4

// A Program is the code for one tile of threads.
type Program struct {
	Code        []Instr
	Regs        []Register // indexed by Reg
	ArrayWords  int        // of scratch memory
	SharedWords int
}

// A Reg is a virtual register. It may be set more than once. The zero Reg is none.
type Reg int32

// A Register describes a Reg.
type Register struct {
	Mask  bool // it holds a truth value for each lane, not a word
	Const bool // nothing sets it, and each lane holds Bits
	Bits  uint32
}

// An Instr sets Dst, if it has one, from A, B and C. Dst may be one of them.
type Instr struct {
	Op           Op
	Dst, A, B, C Reg
	Imm          int32 // a shift, word, buffer, scratch offset, step or limit
	Depth        int32 // which counter
	Label        int32 // of a jump or label; never zero
}

// SharedBuffer is the Imm that names the workgroup's memory.
const SharedBuffer = -1

// An Op is the name of an operation. A target spells each of them.
type Op string

// Operations on integers.
const (
	Add     Op = "add"
	Sub     Op = "sub"
	Mul     Op = "mul"
	MulHigh Op = "mulhigh" // B is the same in every lane
	Div     Op = "div"
	Min     Op = "min"
	Max     Op = "max"
	Abs     Op = "abs"
	And     Op = "and"
	Or      Op = "or"
	Xor     Op = "xor"
	Shl     Op = "shl"
	Shr     Op = "shr"
	ShrU    Op = "shru"
	ShlBy   Op = "shlby" // by Imm, as are the next two
	ShrBy   Op = "shrby"
	ShrUBy  Op = "shruby"
	Eq      Op = "eq"
	Lt      Op = "lt"
	ToReal  Op = "toreal"
)

// Operations on reals.
const (
	AddReal Op = "add.real"
	SubReal Op = "sub.real"
	MulReal Op = "mul.real"
	DivReal Op = "div.real"
	MinReal Op = "min.real" // A if A < B, otherwise B
	MaxReal Op = "max.real" // A if A > B, otherwise B
	Sqrt    Op = "sqrt"
	Floor   Op = "floor"
	Ceil    Op = "ceil"
	EqReal  Op = "eq.real"
	LtReal  Op = "lt.real"
	LeReal  Op = "le.real"
	ToInt   Op = "toint"
)

// Operations on masks, and moves.
const (
	AndMask    Op = "and.mask"
	AndNotMask Op = "andnot.mask" // A and not B
	OrMask     Op = "or.mask"
	XorMask    Op = "xor.mask"
	CopyMask   Op = "copy.mask"
	ToWords    Op = "towords" // all ones where A holds
	ToMask     Op = "tomask"  // the reverse
	Blend      Op = "blend"   // B where A holds, otherwise C
	Keep       Op = "keep"    // B where A holds, otherwise 0
	Copy       Op = "copy"
	Declare    Op = "declare" // Dst is alive from here, though not every path sets it
	Word       Op = "word"    // the host's word number Imm, in each lane
	Count      Op = "count"   // the counter, in each lane
	AddLane    Op = "addlane" // A plus the number of the lane
)

// Operations on memory. A buffer is numbered by Imm and indexed by A; a store
// writes B where C holds. The forms differ only in what they are quick for.
const (
	LoadOne     Op = "load.one"  // the index is the same in every lane
	LoadRun     Op = "load.run"  // it rises by one from lane to lane
	LoadNear    Op = "load.near" // it may well stay within a vector's length of the first
	LoadAny     Op = "load.any"
	StoreRun    Op = "store.run"
	StoreNear   Op = "store.near" // it may well rise by one
	StoreAny    Op = "store.any"
	GetFirst    Op = "get.first" // scratch word Imm, in each lane
	GetOne      Op = "get.one"   // scratch word Imm plus the counter, in each lane
	GetRun      Op = "get.run"   // scratch words from there on
	PutRun      Op = "put.run"
	ClearShared Op = "clearshared" // Imm words of it
)

// Control.
const (
	Label       Op = "label"
	Jump        Op = "jump"
	JumpIfNone  Op = "jumpifnone" // if A holds in no lane
	JumpIfAll   Op = "jumpifall"  // if A holds in every lane
	Reset       Op = "reset"      // sets the counter to 0
	Step        Op = "step"       // adds Imm to it
	JumpIfBelow Op = "jumpifbelow"
	JumpIfShort Op = "jumpifshort" // if the counter is below the host's word number Imm
)
