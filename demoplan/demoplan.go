// Package demoplan reads a plan and checks it against the entries of a program.
//
// A plan is a TOML file of demos. Each has buffers, and passes that dispatch
// entries over them to make a frame. The keys are listed in docs/plan.md.
package demoplan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

// A Plan is a list of demos whose passes fit the entries they name.
// Its fields are the compiler's own, and change between releases.
type Plan plan.Plan

// Options says how a plan is read. The zero value reads it from disk and needs every chapter.
type Options struct {
	// FS, if not nil, holds the plan and the files that it names.
	FS fs.FS

	// Absent, if not nil, reports whether a chapter that the program lacks is known to exist.
	// A demo that needs such a chapter is left out of the plan, and is not a fault.
	Absent func(chapter string) bool
}

// Load reads the plan at path, with the files that seed its buffers.
// The error lists every fault in the plan, in order, and then the Plan is nil.
func Load(path string, program *lower.Program, options Options) (_ *Plan, err error) {
	c := &checker{Options: options, dir: filepath.Dir(path), chapters: map[string]*ir.Chapter{}, entries: map[string]*ir.Entry{}}
	for _, chapter := range program.Chapters {
		for _, entry := range chapter.Entries {
			c.chapters[chapter.Name], c.entries[entry.FullName()] = chapter, entry
		}
		for _, omitted := range chapter.Omitted {
			c.chapters[chapter.Name], c.entries[omitted.Entry.FullName()] = chapter, omitted.Entry
		}
	}
	source, err := options.source(path)
	if err != nil {
		return nil, err
	}
	defer diag.Recover(&err, source.Span(0, 0))
	root, err := parse(source)
	if err != nil {
		return nil, err
	}
	demos := c.plan(root)
	if err := c.faults.Err(); err != nil {
		return nil, err
	}
	demos.Warnings = c.faults.Sorted()
	return (*Plan)(demos), nil
}

func (o Options) source(path string) (*diag.File, error) {
	var text []byte
	err := o.read(path, func(file fs.File) (err error) {
		text, err = io.ReadAll(io.LimitReader(diag.Decode(file), maxPlanBytes+1))
		return err
	})
	if len(text) > maxPlanBytes {
		return nil, fmt.Errorf("%s: a plan may be at most %d MB", path, maxPlanBytes>>20)
	}
	return &diag.File{Path: path, Text: string(text)}, err
}

// read hands the file at path to use, and closes it.
func (o Options) read(path string, use func(fs.File) error) (err error) {
	var file fs.File
	if o.FS != nil {
		file, err = o.FS.Open(filepath.ToSlash(path))
	} else {
		file, err = os.Open(path)
	}
	if err != nil {
		return err
	}
	return errors.Join(use(file), file.Close())
}
