package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/guess"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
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
		return func(_ context.Context, paths []string) error { return printPlan(loader, paths) }
	},
}

func printPlan(loader *workspace.Loader, paths []string) error {
	batch, err := loader.LoadChapters(paths)
	if err != nil {
		return err
	}
	printWarnings(batch.Warnings)
	if len(batch.Chapters) == 0 {
		return errors.New("these chapters have no entry, so there is nothing to plan")
	}
	demos, err := batch.Guess()
	if err != nil {
		return err
	}
	_, err = fmt.Print(guess.Plan(demos))
	return err
}
