package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A command is one verb of the command line.
type command struct {
	name     string
	args     string // what follows the name in its usage line
	summary  string
	details  string
	examples []string
	pathless bool // it runs without a path too

	// setup declares the flags, and returns what to do once they are parsed.
	setup func(flags *flag.FlagSet) action
}

// An action carries out a command on its arguments other than flags, of which there is at least one unless it is pathless.
type action func(ctx context.Context, paths []string) error

// A usageError is a mistake on the command line, not in the files that it names.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func (c *command) run(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.setup(flags)
	paths, err := parseAnywhere(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return err
	case err != nil:
		return usageError{err}
	case len(paths) == 0 && !c.pathless:
		return usagef("no path given; write . for this folder")
	}
	return act(ctx, paths)
}

// parseAnywhere lets flags stand before, between and after the paths. All that follows -- is a path.
func parseAnywhere(flags *flag.FlagSet, args []string) (paths []string, err error) {
	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return append(paths, literal...), err
		}
		paths, args = append(paths, flags.Arg(0)), flags.Args()[1:]
	}
}

func (c *command) synopsis() string { return "codexgen " + c.name + " " + c.args }

func (c *command) help() string {
	var out strings.Builder
	fmt.Fprintf(&out, "usage: %s\n\n%s\n", c.synopsis(), c.details)
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	var defaults strings.Builder
	flags.SetOutput(&defaults)
	c.setup(flags)
	if flags.PrintDefaults(); defaults.Len() > 0 {
		fmt.Fprintf(&out, "\nFlags:\n%s", &defaults)
	}
	fmt.Fprintf(&out, "\nExamples:\n  %s\n", strings.Join(c.examples, "\n  "))
	return out.String()
}

func overview() string {
	var out strings.Builder
	out.WriteString("codexgen turns GPU kernels written in Codex into Go and WGSL that agree.\n\n")
	out.WriteString("usage: codexgen COMMAND [flags] PATH...\n\nCommands:\n")
	for _, c := range commands {
		fmt.Fprintf(&out, "  %-8s%s\n", c.name, c.summary)
	}
	out.WriteString("\nA PATH is a chapter, a folder, folder/... or a glob.\n\nExamples:\n")
	for _, c := range commands {
		fmt.Fprintf(&out, "  %s\n", c.examples[0])
	}
	out.WriteString("\nRun 'codexgen help COMMAND' for its flags, and 'codexgen version' for the version.\n")
	return out.String()
}
