// Package property holds only tests. They draw kernels from the grammar in
// testdata, and demand of every back end the words that the evaluator gives.
//
// By default a few are drawn, always the same. To look further:
//
//	go test ./cmd/codexgen/internal/property -kernels 500 -seed 1000
//
// A failure prints the smallest chapter that still fails, and its plan. With
// testdata/Common.codex beside them, codexgen runs them as it does any others.
package property
