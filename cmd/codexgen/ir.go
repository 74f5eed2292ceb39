package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/codexgen/codexgen/internal/ir"
)

var irCommand = &command{
	name:    "ir",
	args:    "[-width 32|64] [-math builtin|source] PATH...",
	summary: "print chapters in the intermediate form that every back end reads",
	details: `Ir prints each chapter's entries, with their buffers and uniforms, and all that they
reach. The form is for reading, and may change.`,
	examples: []string{"codexgen ir kernels/Rings.codex"},
	setup:    setupIR,
}

func setupIR(flags *flag.FlagSet) action {
	loader := dialectFlags(flags)
	return func(_ context.Context, paths []string) error {
		batch, err := loader.LoadChapters(paths)
		if err != nil {
			return err
		}
		printWarnings(batch.Warnings)
		_, err = fmt.Print(&ir.Program{Chapters: batch.Chapters})
		return err
	}
}
