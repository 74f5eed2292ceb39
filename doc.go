// Package codexgen is the index of a compiler from GPU kernels in Codex to Go and WGSL.
// It holds no code. Each stage is a package, and takes what the one before gives:
//
//   - [github.com/codexgen/codexgen/codex] reads and checks chapters, and gives any stage's errors and warnings as data.
//   - [github.com/codexgen/codexgen/lower] finds the entries, with their parameters, bindings and sizes.
//   - [github.com/codexgen/codexgen/demoplan] reads a plan of demos, which is optional.
//   - [github.com/codexgen/codexgen/emitwgsl] and [github.com/codexgen/codexgen/emitgo] return files in memory.
//
// No stage writes a file or prints, and a fault in codexgen itself comes back as an error that starts "internal error".
// The command is [github.com/codexgen/codexgen/cmd/codexgen].
package codexgen
