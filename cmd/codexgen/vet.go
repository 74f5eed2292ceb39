package main

import (
	"context"
	"flag"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/trace"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/vet"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

var vetCommand = &command{
	name:    "vet",
	args:    "[-plan P] [-demo NAME] [-frames N|A:B] PATH...",
	summary: "find bugs in kernels, such as races, overflows and pixels never stored",
	details: `Vet runs each demo under the evaluator, and reports accesses outside a buffer, races,
values outside their bounds, misaligned shared addresses, Integers that overflow and Reals
that drift for want of Codex's own 64 bits, zero divisors, NaNs and infinities that are
stored, pixels that no thread stores, and values that are returned instead of stored.
It prints nothing if it finds nothing, and otherwise exits 1.`,
	examples: []string{
		"codexgen vet kernels",
		"codexgen vet -demo orbits -frames 0:10 kernels",
	},
	setup: func(flags *flag.FlagSet) action { return vetFlags{newDemoFlags(flags)}.run },
}

type vetFlags struct{ *demoFlags }

func (v vetFlags) run(ctx context.Context, paths []string) error {
	batch, err := v.read(paths)
	if err != nil {
		return err
	}
	demos, err := v.choose(batch)
	printWarnings(batch.Warnings)
	if err != nil {
		return err
	}
	checker, err := vet.NewChecker(batch)
	if err != nil {
		return err
	}
	checker.NoteTrace = func(finding *diag.Diagnostic, target trace.Target) { v.noteTrace(paths, finding, target) }
	if len(v.names) == 0 {
		for _, chapter := range batch.Chapters {
			checker.Inspect(chapter.Entries...)
		}
	}
	var faults diag.List
	for _, demo := range demos {
		faults.Add(checker.Play(ctx, demo, v.frames.of(demo), v.options))
	}
	return append(faults, checker.Findings()...).Err()
}

// choose differs from Select in allowing no demos, since some checks need none.
func (v vetFlags) choose(batch *workspace.Batch) ([]*plan.Demo, error) {
	demos, err := batch.Select(v.names)
	if len(batch.Demos) > 0 || len(v.names) > 0 {
		return demos, err
	}
	batch.Warnings.Warnf(diag.Pos{}, "these chapters make up no demo, so only their text is checked").
		Suggest("save what 'codexgen plan' prints as %s beside them, or name a plan with -plan", workspace.DefaultPlan)
	return nil, nil
}
