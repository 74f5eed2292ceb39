package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/workspace"
)

var irCommand = &command{
	name:    "ir",
	args:    "PATH...",
	summary: "print chapters in the intermediate form that every back end reads",
	details: `Ir prints each chapter's entries, with their buffers and uniforms, and all that they
reach. The form is for reading, and may change.`,
	examples: []string{"codexgen ir kernels/Orbits.codex"},
	setup:    func(*flag.FlagSet) action { return printIR },
}

func printIR(_ context.Context, paths []string) error {
	batch, err := workspace.LoadChapters(paths)
	if err != nil {
		return err
	}
	printWarnings(batch.Warnings)
	_, err = fmt.Print(&ir.Program{Chapters: batch.Chapters})
	return err
}
