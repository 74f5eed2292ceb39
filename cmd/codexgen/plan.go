package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/guess"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
)

var planCommand = &command{
	name:    "plan",
	args:    "PATH...",
	summary: "print a starter plan for chapters",
	details: `Plan prints a plan with a demo for each entry. It runs as it is, and its comments say
what was guessed. Save it beside the chapters, and edit it from there.`,
	examples: []string{"codexgen plan kernels > kernels/" + workspace.DefaultPlan},
	setup: func(flags *flag.FlagSet) action {
		loader := dialectFlags(flags)
		flags.BoolVar(&loader.Partial, "partial", false, "leave out, with a warning, each entry that cannot be translated")
		return func(_ context.Context, paths []string) error { return printPlan(loader, paths) }
	},
}

func printPlan(loader *workspace.Loader, paths []string) error {
	batch, err := loader.LoadChapters(paths)
	var faults diag.List
	if faults.Add(err); faults.HasRefusal() && !loader.Partial {
		return fmt.Errorf("%w\nto plan the entries that can be translated, add -partial", err)
	} else if err != nil {
		return err
	}
	entries := 0
	for _, chapter := range batch.Chapters {
		entries += len(chapter.Entries)
		for _, o := range chapter.Omitted {
			batch.Warnings.Warnf(o.Why.Pos, "%s is left out: %s", o.Entry.FullName(), o.Why.Message)
		}
	}
	printWarnings(batch.Warnings)
	if entries == 0 {
		return errors.New("these chapters have no entry, so there is nothing to plan")
	}
	demos, err := batch.Guess()
	if err != nil {
		return err
	}
	_, err = fmt.Print(guess.Plan(demos))
	return err
}
