// Package codex reads chapters of Codex, follows their cites, and checks their names, types and effects.
//
// The Gpu chapters DeviceEffect, DeviceMath, KernelMath and Thread are built in. Any other cited chapter is
// looked for beside the one that cites it, then in its quire's folder of a Cobblestone checkout around it,
// and then in the nearest folder of the quire's name, up to the root of the repository.
package codex

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codexgen/codexgen/internal/typed"
)

// A Program is a batch of checked chapters, ready for lowering.
// Its fields are the compiler's own, and change between releases.
type Program typed.Program

// A Dialect says what chapters mean. The zero value is what a GPU computes.
type Dialect struct {
	// Wide gives Integer and Real 64 bits, as Codex itself does. Such a program has no WGSL form.
	Wide bool

	// SourceMath looks for DeviceMath like any other chapter, instead of using the built-in one.
	SourceMath bool
}

// Load is [Dialect.Load] in the zero Dialect.
func Load(paths ...string) (*Program, error) { return Dialect{}.Load(paths...) }

// LoadFS is [Dialect.LoadFS] in the zero Dialect.
func LoadFS(fsys fs.FS, paths ...string) (*Program, error) { return Dialect{}.LoadFS(fsys, paths...) }

// Load reads and checks the chapters at the given paths.
//
// The error lists every fault of the batch, in order. Even then the Program is not nil:
// it holds the chapters that have no fault, so that later stages can report theirs too.
func (d Dialect) Load(paths ...string) (*Program, error) {
	open := func(path string) (fs.File, error) { return os.Open(path) }
	return newLoader(d, open, filepath.Abs).load(paths)
}

// LoadFS is like Load, but reads the chapters and all that they cite from fsys.
func (d Dialect) LoadFS(fsys fs.FS, paths ...string) (*Program, error) {
	return d.loaderOf(fsys).load(paths)
}

func (d Dialect) loaderOf(fsys fs.FS) *loader {
	open := func(path string) (fs.File, error) { return fsys.Open(filepath.ToSlash(path)) }
	return newLoader(d, open, func(path string) (string, error) { return filepath.Clean(path), nil })
}
