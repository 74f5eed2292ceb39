// Package endtoend holds only tests. They take chapters through every stage, and
// run the result on the evaluator and on each Go path that the processor has.
//
// Those of the real chapters need $COBBLESTONE to name a checkout.
package endtoend
