package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/plan"
)

var benchCommand = &command{
	name:    "bench",
	args:    "[-plan P] [-demo NAME] [-frames N|A:B] [-on BACKEND]... [-workers N] [-json] PATH...",
	summary: "time a frame of each demo, with back ends side by side",
	details: `Bench repeats the frames named for about 0.3 s, and at least three times, and prints the
best time of one frame's passes. Building and seeding are not counted.`,
	examples: []string{
		"codexgen bench kernels",
		"codexgen bench -demo orbits -on go -on eval -workers 1 kernels",
		"codexgen bench -json kernels",
	},
	setup: setupBench,
}

func setupBench(flags *flag.FlagSet) action {
	chosen := newDemoFlags(flags)
	on := backendFlag(flags, "; may be repeated\n(default each Go path this processor has, or with -json the best)")
	asJSON := flags.Bool("json", false, `print a line {"demo": NAME, "ms": TIME} for each demo`)

	return func(ctx context.Context, paths []string) error {
		if i := slices.IndexFunc(*on, runner.Emulates); i >= 0 {
			return fmt.Errorf("bench cannot time %s here, since it runs under an emulator; run and verify can check its results", (*on)[i])
		}
		demos, err := chosen.load(paths)
		if err != nil {
			return err
		}
		if *asJSON && len(*on) == 0 {
			*on = []string{runner.Go}
		}
		backends, err := runner.OpenAll(ctx, *on, demos, chosen.options)
		if err != nil {
			return err
		}
		defer runner.CloseAll(backends)
		printAdapters(backends...)
		if *asJSON {
			return printTimeLines(ctx, backends, demos, chosen.frames)
		}
		return printTimeTable(ctx, backends, demos, chosen.frames)
	}
}

// printTimeTable has columns of fixed width, so that each row shows as soon as it is measured.
func printTimeTable(ctx context.Context, backends []*runner.Runner, demos []*plan.Demo, frames frameChoice) error {
	const corner = "ms a frame"
	width := max(nameWidth(demos), len(corner))
	row := fmt.Sprintf("%-*s", width, corner)
	for _, backend := range backends {
		row += fmt.Sprintf(" %10s", backend.Name)
	}
	fmt.Println(row)
	for _, demo := range demos {
		row = fmt.Sprintf("%-*s", width, demo.Name)
		for _, backend := range backends {
			best, err := backend.Time(ctx, runner.NewJob(demo, frames.of(demo)))
			if err != nil {
				return err
			}
			row += fmt.Sprintf(" %10.3f", milliseconds(best))
		}
		fmt.Println(row)
	}
	return nil
}

func printTimeLines(ctx context.Context, backends []*runner.Runner, demos []*plan.Demo, frames frameChoice) error {
	var line struct {
		Demo string  `json:"demo"`
		On   string  `json:"on,omitempty"`
		MS   float64 `json:"ms"`
	}
	for _, demo := range demos {
		for _, backend := range backends {
			best, err := backend.Time(ctx, runner.NewJob(demo, frames.of(demo)))
			if err != nil {
				return err
			}
			line.Demo, line.MS = demo.Name, milliseconds(best)
			if len(backends) > 1 {
				line.On = backend.Name
			}
			if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
				return err
			}
		}
	}
	return nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
