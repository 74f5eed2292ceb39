package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"strings"

	"github.com/codexgen/codexgen/internal/output"
	"github.com/codexgen/codexgen/internal/workspace"
)

var genCommand = &command{
	name:    "gen",
	args:    "[-o DIR] [-pkg NAME] [-plan P] [-emit go,asm,wgsl,sjon] [-check] PATH...",
	summary: "write Go, WGSL and .sjon for chapters and their demos",
	details: `Gen converts each chapter that has an entry, and each demo of the plan. If anything
has a fault, it reports them all and writes nothing.`,
	examples: []string{
		"codexgen gen kernels",
		"codexgen gen -emit wgsl -o shaders 'apps/*/kernels'",
		"codexgen gen -check ./...",
		"//go:generate go tool codexgen gen .",
	},
	setup: setupGen,
}

func setupGen(flags *flag.FlagSet) action {
	var target workspace.Target
	flags.StringVar(&target.Dir, "o", "", "write into `folder` (default beside each chapter)")
	flags.StringVar(&target.Package, "pkg", "", "the Go package's `name` (default that of the folder's Go files, or the folder's own)")
	emit := flags.String("emit", "go,asm,wgsl,sjon", "the `kinds` of file to write")
	check := flags.Bool("check", false, "write nothing; print a diff of each stale or missing file, and exit 1 if there is one")
	planPath := planFlag(flags)

	return func(_ context.Context, paths []string) error {
		if err := chooseKinds(&target, *emit); err != nil {
			return usageError{err}
		}
		if pkg := target.Package; pkg != "" && (pkg == "_" || !token.IsIdentifier(pkg)) {
			return usagef("%q cannot be the name of a Go package", pkg)
		}
		batch, err := workspace.Load(paths, *planPath)
		if err != nil {
			return err
		}
		printWarnings(batch.Warnings)
		files, err := batch.Generate(target)
		if err != nil {
			return err
		}
		if *check {
			return printStale(files)
		}
		return files.Write()
	}
}

func chooseKinds(target *workspace.Target, list string) error {
	kinds := map[string]*bool{"go": &target.Go, "asm": &target.Assembly, "wgsl": &target.WGSL, "sjon": &target.SJON}
	for kind := range strings.SplitSeq(list, ",") {
		chosen := kinds[strings.TrimSpace(kind)]
		if chosen == nil {
			return fmt.Errorf("-emit takes go, asm, wgsl and sjon, not %q", kind)
		}
		*chosen = true
	}
	if target.Assembly && !target.Go {
		return errors.New("-emit asm needs go too, which calls the assembly")
	}
	return nil
}

func printStale(files *output.Set) error {
	diff, stale, err := files.Diff()
	if err != nil || stale == 0 {
		return err
	}
	fmt.Print(diff)
	return fmt.Errorf("generated files out of date: %d; run the same command without -check", stale)
}
