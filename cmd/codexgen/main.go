// Codexgen turns GPU kernels written in Codex into Go and WGSL that agree.
//
// Run codexgen help for the commands, or see docs/commands.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/codexgen/codexgen/internal/diag"
)

// commands is in the order that help lists them.
var commands = []*command{initCommand, genCommand, planCommand, runCommand, benchCommand, verifyCommand, vetCommand, traceCommand, serveCommand, lspCommand, irCommand}

// The exit codes.
const (
	exitOK          = 0
	exitFault       = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, overview())
		return exitUsage
	}
	name, args := args[0], args[1:]
	if name == "help" || name == "-h" || name == "-help" || name == "--help" {
		if len(args) == 0 || args[0] == "help" {
			fmt.Print(overview())
			return exitOK
		}
		name, args = args[0], []string{"-h"}
	}
	if name == "version" || name == "-version" || name == "--version" {
		fmt.Println("codexgen", version())
		return exitOK
	}
	cmd, err := findCommand(name)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return exitUsage
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal is not waited out
	err = guarded(func() error { return cmd.run(ctx, args) })
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(cmd.help())
		return exitOK
	case misused:
		fmt.Fprintf(os.Stderr, "codexgen %s: %v\nusage: %s\nRun 'codexgen help %[1]s' for more.\n", cmd.name, err, cmd.synopsis())
		return exitUsage
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "codexgen: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, err)
	return exitFault
}

// guarded turns a panic outside the stages, which report their own with a position, into an internal error.
func guarded(work func() error) (err error) {
	defer diag.Recover(&err, diag.Pos{})
	return work()
}

// version returns what the go command stamped on the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

func findCommand(name string) (*command, error) {
	byName := map[string]*command{}
	for _, cmd := range commands {
		byName[cmd.name] = cmd
	}
	if byName[name] == nil {
		return nil, diag.Errorf(diag.Pos{}, "codexgen: unknown command %q", name).
			Suggest("run 'codexgen help' for the list").
			DidYouMean(name, maps.Keys(byName))
	}
	return byName[name], nil
}

func printWarnings(warnings diag.List) {
	if len(warnings) > 0 {
		fmt.Fprintln(os.Stderr, warnings)
	}
}
