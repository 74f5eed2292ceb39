package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/workspace"
)

func planFlag(flags *flag.FlagSet) *string {
	return flags.String("plan", "", "read the demos from `file` (default "+workspace.DefaultPlan+" beside the chapters)")
}

// demoFlags are the flags of every command that runs demos.
type demoFlags struct {
	plan    *string
	names   []string
	frames  runner.Frames
	options runner.Options
}

func newDemoFlags(flags *flag.FlagSet) *demoFlags {
	d := &demoFlags{plan: planFlag(flags)}
	flags.Func("demo", "run only the demo of this `name`; may be repeated", func(name string) error {
		d.names = append(d.names, name)
		return nil
	})
	flags.Func("frames", "run frame N, or the `range` A:B with both ends (default 0)", func(text string) (err error) {
		d.frames, err = parseFrames(text)
		return err
	})
	flags.Func("workers", "use `n` workers (default one for each core)", func(text string) (err error) {
		if d.options.Workers, err = strconv.Atoi(text); err != nil || d.options.Workers < 1 {
			return errors.New("want a number from 1 up")
		}
		return nil
	})
	flags.DurationVar(&d.options.Timeout, "timeout", 0, "stop a demo that runs longer than this, such as 30s (default no limit)")
	return d
}

// load returns the demos that the flags choose.
func (d *demoFlags) load(paths []string) ([]*plan.Demo, error) {
	batch, err := workspace.Load(paths, *d.plan)
	if err != nil {
		return nil, err
	}
	printWarnings(batch.Warnings)
	return batch.Select(d.names)
}

func parseFrames(text string) (runner.Frames, error) {
	from, to, isRange := strings.Cut(text, ":")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.ParseUint(from, 10, 31)
	last, lastErr := strconv.ParseUint(to, 10, 31)
	if firstErr != nil || lastErr != nil || first > last {
		return runner.Frames{}, errors.New("want N or A:B, with 0 ≤ A ≤ B")
	}
	return runner.Frames{First: int(first), Last: int(last)}, nil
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

// nameWidth is the width of a column of the demos' names.
func nameWidth(demos []*plan.Demo) (width int) {
	for _, demo := range demos {
		width = max(width, len([]rune(demo.Name)))
	}
	return width
}
