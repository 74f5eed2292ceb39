// Package ir is the meaning of a kernel, as package lower decides it and as
// every back end reads it.
//
// The IR is typed, structured and single-assignment. It holds scalars only:
// records, variants, tuples and function values are gone, a tail call is a
// loop, and a helper is specialised to the buffers it is given. It keeps source
// names, positions and the shape of pure expressions, so that a back end can
// spell it for people to read. It is not meant for optimising.
//
//	Expression   Statement   Exit
//	Literal      Let         Yield
//	Var          Call        If
//	Const        Nest        Loop
//	Apply        Load        Again
//	Invoke       Store
//	Lookup       Atomic
//	             Barrier
//
// An expression has no effect, though an [Invoke] may never end. A [Block] is a
// run of statements and one exit. A region is the body of a [Func] or of a
// [Nest], with the blocks that its exits lead to; a [Yield] leaves the region.
//
// [Walk], [Operands] and [Reach] serve all that only looks for something. What gives
// each node a meaning switches on them all, and ends in a default that panics.
//
// # Records
//
// A [Whole], a [Naming] and a [List] note which scalars are a [Record] in the
// source. They change no meaning, and what runs or optimises a function ignores
// them. Package regroup follows them to a copy for spelling, whose values are records.
//
// # The device
//
// A function with effects takes the device as its first parameter and yields it
// as its first result. Each [Load], [Store], [Atomic] and [Barrier] consumes a device
// and defines the next one, and a [Call], [Nest] or [Loop] with effects passes it
// first among its values. That chain is all that orders effects. Each device is
// used exactly once on each path, so a back end can erase it with [Data].
//
// # Operations on constants
//
// Go and WGSL both evaluate an operation on constants while compiling, under
// rules of their own, and refuse an overflow, a zero divisor or an infinity. So
// lower leaves such an operation in place only if it names a [Const] and all
// three sets of rules agree on it; any other becomes a [Literal]. For the same
// reason no integer divisor is a constant 0 or -1, and a constant shift count
// is in range.
package ir
