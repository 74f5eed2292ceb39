package main

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/picture"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/verify"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/internal/diag"
)

var verifyCommand = &command{
	name:    "verify",
	args:    "[-plan P] [-demo NAME] [-frames N|A:B] [-on BACKEND]... [-diff DIR] PATH...",
	summary: "check that the WGSL computes what the Go does",
	details: `Verify runs each pass on Go and on WebGPU from the same inputs, and compares every buffer:
word for word where no Real is involved, and otherwise within the buffer's tolerance.
It prints a table. On a difference it names the first word and its pass, and exits 1.`,
	examples: []string{
		"codexgen verify kernels",
		"codexgen verify -demo orbits -frames 0:20 -on chrome -diff out kernels",
	},
	setup: func(flags *flag.FlagSet) action {
		v := &verifyFlags{demoFlags: newDemoFlags(flags)}
		v.on = backendFlag(flags, "; may be repeated\n(default chrome and deno, or whichever is installed)")
		flags.StringVar(&v.diff, "diff", "", "draw each difference into `folder`/<demo>-<backend>.png")
		return v.run
	},
}

type verifyFlags struct {
	*demoFlags
	on   *[]string
	diff string
}

func (v *verifyFlags) run(ctx context.Context, paths []string) error {
	demos, err := v.load(paths)
	if err != nil {
		return err
	}
	if len(*v.on) == 0 && v.loader.Wide {
		*v.on = []string{runner.Eval} // WebGPU has no 64-bit numbers.
	} else if len(*v.on) == 0 {
		if *v.on, err = webgpu.Installed(); err != nil {
			return err
		}
	}
	trials, passes := verify.NewTrials(demos)
	backends, err := runner.OpenAll(ctx, append([]string{runner.Go}, *v.on...), passes, v.options)
	if err != nil {
		return err
	}
	defer runner.CloseAll(backends)
	printAdapters(backends...)
	return v.compare(ctx, paths, trials, backends[0], verify.Subjects(backends[1:]...))
}

func (v *verifyFlags) compare(ctx context.Context, paths []string, trials []*verify.Trial, reference verify.Player, subjects []verify.Subject) error {
	var (
		faults diag.List
		images = output.Set{Inputs: v.inputs}
	)
	table := verify.NewTable(trials, subjects)
	fmt.Print(table.Header())
	for _, trial := range trials {
		outcomes, err := trial.Run(ctx, v.frames.of(trial.Demo), reference, subjects)
		if err != nil {
			faults.Add(err)
			break
		}
		fmt.Print(table.Rows(trial, outcomes))
		for _, outcome := range outcomes {
			if outcome.First != nil {
				fault := outcome.First.Fault()
				v.noteTrace(paths, fault, outcome.First.Target())
				faults.Add(fault)
				faults.Add(v.draw(&images, outcome.First))
			}
		}
	}
	faults.Add(images.Write())
	return faults.Err()
}

func (v *verifyFlags) draw(images *output.Set, difference *verify.Difference) error {
	if v.diff == "" {
		return nil
	}
	data, err := picture.PNG(difference.Image())
	if err != nil {
		return err
	}
	return images.Add(filepath.Join(v.diff, difference.Name()+".png"), data)
}
