package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/lsp"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
)

var lspCommand = &command{
	name:    "lsp",
	args:    "[-width 32|64] [-math builtin|source] [-plan P] [PATH...]",
	summary: "serve an editor: faults as you type, hover, rename and completion",
	details: `Lsp speaks the Language Server Protocol on standard input and output, and is started by
an editor. It checks each open chapter or plan with the others in its folder. Give it the
paths and flags that you give gen if chapters in several folders belong together, or their
plan lies elsewhere.`,
	examples: []string{"codexgen lsp", "codexgen lsp -plan demos.toml 'apps/*/kernels'"},
	pathless: true,
	setup:    setupLSP,
}

func setupLSP(flags *flag.FlagSet) action {
	loader, planPath := dialectFlags(flags), planFlag(flags)
	return func(ctx context.Context, paths []string) (err error) {
		options := lsp.Options{Dialect: loader.Dialect, Plan: *planPath, Version: version()}
		if options.Plan != "" && len(paths) == 0 {
			return usagef("-plan needs the paths of its chapters")
		}
		if options.Plan != "" && options.Plan != workspace.BuiltinPlan {
			options.Plan, err = filepath.Abs(options.Plan)
		}
		for _, path := range paths {
			folder, absErr := filepath.Abs(filepath.Dir(path)) // Windows would drop a final "..."
			options.Paths, err = append(options.Paths, filepath.Join(folder, filepath.Base(path))), errors.Join(err, absErr)
		}
		if err != nil {
			return err
		}
		debug.SetGCPercent(400) // An edit allocates several times what stays live, and would be collected as often.
		return lsp.Serve(ctx, struct {
			io.ReadCloser
			io.Writer
		}{os.Stdin, os.Stdout}, options)
	}
}
