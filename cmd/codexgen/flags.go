package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

func planFlag(flags *flag.FlagSet) *string {
	return flags.String("plan", "", "read the demos from `file`, or "+workspace.BuiltinPlan+" for the built-in plan (default "+workspace.DefaultPlan+" beside the chapters)")
}

// dialectFlags declares -width and -math.
func dialectFlags(flags *flag.FlagSet) *workspace.Loader {
	var loader workspace.Loader
	eitherFlag(flags, &loader.SourceMath, "math", "builtin", "source", "the `kind` of DeviceMath: builtin, or source for the checkout's own")
	eitherFlag(flags, &loader.Wide, "width", "32", "64", "the `bits` of Integer and Real: 32 as on a GPU, or 64 as in Codex itself")
	return &loader
}

// eitherFlag declares a flag with two values, and notes whether the other is chosen.
func eitherFlag(flags *flag.FlagSet, chosen *bool, name, usual, other, usage string) {
	flags.Func(name, usage+" (default "+usual+")", func(value string) error {
		if *chosen = value == other; !*chosen && value != usual {
			return fmt.Errorf("want %s or %s", usual, other)
		}
		return nil
	})
}

// demoFlags are the flags of every command that runs demos.
type demoFlags struct {
	loader  *workspace.Loader
	plan    *string
	names   []string
	frames  frameChoice
	options runner.Options
	batch   *workspace.Batch // what load has read
	inputs  output.Inputs    // its files
}

func newDemoFlags(flags *flag.FlagSet) *demoFlags {
	d := &demoFlags{loader: dialectFlags(flags), plan: planFlag(flags)}
	flags.BoolVar(&d.loader.Partial, "partial", false, "pass over each entry that cannot be translated, and with a warning each demo that runs one")
	d.options.Warn = func(warning string) { fmt.Fprintln(os.Stderr, warning) }
	flags.Func("demo", "run only the demo of this `name`; may be repeated", func(name string) error {
		d.names = append(d.names, name)
		return nil
	})
	flags.Func("frames", "the state at frame N, or exactly the `range` A:B with both ends (default 0)", func(text string) (err error) {
		d.frames, err = parseFrames(text)
		return err
	})
	flags.Func("workers", "use `n` workers (default one for each core)", func(text string) (err error) {
		if d.options.Workers, err = strconv.Atoi(text); err != nil || d.options.Workers < 1 {
			return errors.New("want a number from 1 up")
		}
		return nil
	})
	flags.Func("timeout", "stop a demo that runs longer than this `time`, such as 30s (default no limit)", func(text string) (err error) {
		if d.options.Timeout, err = time.ParseDuration(text); err != nil || d.options.Timeout < 0 {
			return errors.New("want a time with its unit, such as 30s or 2m")
		}
		return nil
	})
	return d
}

func (d *demoFlags) read(paths []string) (*workspace.Batch, error) {
	batch, err := d.loader.Load(paths, *d.plan)
	var faults diag.List
	if faults.Add(err); faults.HasRefusal() && !d.loader.Partial {
		err = fmt.Errorf("%w\nto run the demos that need no such entry, add -partial", err)
	}
	return batch, err
}

// load returns the demos that the flags choose.
func (d *demoFlags) load(paths []string) ([]*plan.Demo, error) {
	batch, err := d.read(paths)
	if err != nil {
		return nil, err
	}
	d.batch, d.inputs = batch, output.NewInputs(batch.Inputs())
	demos, err := batch.Select(d.names)
	printWarnings(batch.Warnings)
	return demos, err
}

// A frameChoice is what -frames names.
type frameChoice struct {
	runner.Frames
	exact bool // it is a range, before which nothing runs
}

// of returns the frames of a demo that have to run.
func (c frameChoice) of(demo *plan.Demo) runner.Frames {
	if c.exact || c.Last == 0 {
		return c.Frames
	}
	return runner.Reach(demo, c.Last)
}

func parseFrames(text string) (frameChoice, error) {
	from, to, isRange := strings.Cut(text, ":")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.ParseUint(from, 10, 31)
	last, lastErr := strconv.ParseUint(to, 10, 31)
	if firstErr != nil || lastErr != nil || first > last {
		return frameChoice{}, fmt.Errorf("want N or A:B, with 0 ≤ A ≤ B ≤ %d", math.MaxInt32)
	}
	return frameChoice{runner.Frames{First: int(first), Last: int(last)}, isRange}, nil
}

// backendFlag declares -on, which collects the back ends named.
func backendFlag(flags *flag.FlagSet, usage string) *[]string {
	var names []string
	choices := strings.Join(runner.Names, ", ")
	flags.Func("on", "the `backend`: "+choices+usage, func(name string) error {
		if !slices.Contains(runner.Names, name) {
			return fmt.Errorf("want one of %s", choices)
		}
		names = append(names, name)
		return nil
	})
	return &names
}

// printAdapters says what each WebGPU back end runs on.
func printAdapters(backends ...*runner.Runner) {
	for _, backend := range backends {
		if backend.Adapter != "" {
			fmt.Fprintf(os.Stderr, "%s runs on %s\n", backend.Name, backend.Adapter)
		}
	}
}

// nameWidth is the width of a column of the demos' names.
func nameWidth(demos []*plan.Demo) (width int) {
	for _, demo := range demos {
		width = max(width, len([]rune(demo.Name)))
	}
	return width
}
