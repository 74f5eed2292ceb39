package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/lower"
)

var irCommand = &command{
	name:    "ir",
	args:    "[-form NAME] [-width 32|64] [-math builtin|source] PATH...",
	summary: "print chapters in one of the compiler's intermediate forms",
	details: `Ir prints each chapter's entries, with their buffers and uniforms, and all that they
reach. With -form it prints each entry as the optimiser has it for vector code: its graph,
its schedule, its vector instructions, the rules that applied to it, a count of its
operations, or the source of its names. The forms are for reading, and may change.`,
	examples: []string{"codexgen ir kernels/Rings.codex", "codexgen ir -form schedule kernels/Rings.codex"},
	setup:    setupIR,
}

func setupIR(flags *flag.FlagSet) action {
	loader := dialectFlags(flags)
	form, forms := "ir", append([]string{"ir"}, emitgo.Forms()...)
	flags.Func("form", "print the form of this `NAME`: "+strings.Join(forms, ", "), func(name string) error {
		if form = name; !slices.Contains(forms, name) {
			return errors.New("want one of " + strings.Join(forms, ", "))
		}
		return nil
	})
	return func(_ context.Context, paths []string) error {
		batch, err := loader.LoadChapters(paths)
		if err != nil {
			return err
		}
		printWarnings(batch.Warnings)
		if form == "ir" {
			_, err = fmt.Print(&ir.Program{Chapters: batch.Chapters})
			return err
		}
		text, err := emitgo.Explain(&lower.Program{Chapters: batch.Chapters}, form)
		if err == nil {
			_, err = fmt.Print(text)
		}
		return err
	}
}
