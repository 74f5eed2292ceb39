package typed

// A Prim is an operation that is not defined in Codex.
// A number is an Integer, a Real or a Real approximate, the same for all operands.
type Prim uint8

// The primitives.
const (
	// On numbers.
	Neg Prim = iota
	Add
	Sub
	Mul
	Div
	Min // the first operand if it is strictly smaller, otherwise the second
	Max // the first operand if it is strictly larger, otherwise the second
	Abs
	Less
	LessEqual
	Greater
	GreaterEqual

	// On two numbers or two Booleans. Boolean xor is NotEqual.
	Equal
	NotEqual

	// On Booleans. And and Or evaluate their second operand only if it decides the result.
	Not
	And
	Or

	// On Integers.
	Rem
	BitAnd
	BitOr
	BitXor
	BitNot
	ShiftLeft
	ShiftRight // fills with the sign
	ShiftRightUnsigned

	// On either kind of Real.
	Sqrt // 0 for an operand that is 0 or below
	Floor
	Ceil

	// Conversions. The type of the Op tells which kind of Real results.
	IntToReal
	RealToInt
	RealToReal // between Real and Real approximate
	RealToBits // the pattern, with whatever payload a NaN has
	BitsToReal
	Unsigned // the low 32 bits of an Integer, as a number that is never negative

	// On lists.
	ListAt     // list, index; zero outside the list
	ListLength // list

	// The rest have the Device effect. A store gives back its value.
	Load            // address, index
	LoadHalf        // address, index of halves
	LoadDouble      // address, index of 8 bytes
	SharedLoad      // address in bytes
	Store           // address, index, value
	StoreHalf       // address, index of halves, value
	StoreDouble     // address, index of 8 bytes, value
	SharedStore     // address in bytes, value
	SharedStoreHalf // address in bytes, value
	AtomicAdd       // address, value; each atomic gives the old word
	AtomicExchange  // address, value
	AtomicSwap      // address, expected, value
	Barrier

	// Indices, each along x, y and z in that order.
	ThreadIdxX
	ThreadIdxY
	ThreadIdxZ
	BlockIdxX
	BlockIdxY
	BlockIdxZ
	BlockDimX
	BlockDimY
	BlockDimZ
	GridDimX
	GridDimY
	GridDimZ
)

// Stores reports whether p changes memory.
func (p Prim) Stores() bool { return Store <= p && p <= AtomicSwap }
