package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"os"
	"runtime"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/bindings"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/generate"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/internal/diag"
)

var genCommand = &command{
	name:    "gen",
	args:    "[-o DIR] [-pkg NAME] [-plan P] [-emit go,asm,wgsl,sjon,js] [-partial] [-check] PATH...",
	summary: "write Go, WGSL, .sjon or JavaScript for chapters and their demos",
	details: `Gen converts each chapter that has an entry, and each demo of the plan. If anything
has a fault, it reports them all and writes nothing. It lists its files in codexgen.record,
removes them once their chapter or demo is gone, and never changes a file that a person wrote.`,
	examples: []string{
		"codexgen gen kernels",
		"codexgen gen -emit wgsl -o shaders 'apps/*/kernels'",
		"codexgen gen -emit js -o site/kernels kernels",
		"codexgen gen -check ./...",
		"//go:generate go tool codexgen gen .",
	},
	setup: setupGen,
}

func setupGen(flags *flag.FlagSet) action {
	target := generate.Target{Warn: func(warning error) { fmt.Fprintln(os.Stderr, warning) }}
	flags.StringVar(&target.Dir, "o", "", "write into `folder` (default beside each chapter)")
	flags.StringVar(&target.Package, "pkg", "", "the Go package's `name` (default that of the folder's Go files, or the folder's own)")
	emit := flags.String("emit", "go,asm,wgsl,sjon", "the `kinds` of file to write: go, asm, wgsl, sjon, or js for ES modules")
	check := flags.Bool("check", false, "write nothing; print a diff of each file that is stale, missing or left over, and exit 1 if there is one")
	loader, planPath := dialectFlags(flags), planFlag(flags)
	flags.BoolVar(&loader.Partial, "partial", false, "leave out, with a warning, each entry that cannot be translated and each demo that runs one")

	return func(_ context.Context, paths []string) error {
		if err := chooseKinds(&target, *emit); err != nil {
			return usageError{err}
		}
		if pkg := target.Package; pkg != "" && (pkg == "_" || !token.IsIdentifier(pkg)) {
			return usagef("%q cannot be the name of a Go package", pkg)
		}
		defer runtime.KeepAlive(make([]byte, ballast))
		loader.PerFolder = target.Dir == ""
		var faults diag.List
		batch, err := loader.Load(paths, *planPath)
		faults.Add(err)
		printWarnings(append(batch.Warnings, batch.Idle(paths)...))
		files, err := generate.Files(batch, target)
		if faults.Add(err); faults.HasRefusal() && !loader.Partial {
			return fmt.Errorf("%w\nto write the entries that can be translated and leave out the others, add -partial", faults.Err())
		} else if faults.Err() != nil {
			return faults.Err()
		}
		printWarnings(rebindings(files))
		if *check {
			return printStale(files)
		}
		return writeGenerated(files)
	}
}

// rebindings warns of each entry that a page must now call otherwise. WebGPU would not: it binds by number.
func rebindings(files *output.Set) (warnings diag.List) {
	for _, shader := range files.Replacements(".wgsl") {
		for _, change := range bindings.Changes(shader.Old, shader.New) {
			warnings.Warnf(diag.Pos{}, "%s: %s", shader.Path, change)
		}
	}
	if len(warnings) > 0 {
		warnings[len(warnings)-1].Suggest("change each page that loads such a shader itself; generated Go, demos and modules follow by themselves")
	}
	return warnings
}

func writeGenerated(files *output.Set) error {
	if err := files.Write(); err != nil {
		return err
	}
	for _, path := range files.Leftovers() {
		fmt.Fprintf(os.Stderr, "removed %s, which was left over\n", path)
	}
	return nil
}

func chooseKinds(target *generate.Target, list string) error {
	kinds := map[string]*bool{"go": &target.Go, "asm": &target.Assembly, "wgsl": &target.WGSL, "sjon": &target.SJON, "js": &target.JS}
	for kind := range strings.SplitSeq(list, ",") {
		chosen := kinds[strings.TrimSpace(kind)]
		if chosen == nil {
			return fmt.Errorf("-emit takes go, asm, wgsl, sjon and js, not %q", kind)
		}
		*chosen = true
	}
	if target.Assembly && !target.Go {
		return errors.New("-emit asm needs go too, which calls the assembly")
	}
	return nil
}

func printStale(files *output.Set) error {
	differences, err := files.Differences()
	if err != nil || len(differences) == 0 {
		return err
	}
	var summary strings.Builder
	for _, d := range differences {
		fmt.Print(d.Diff)
		fmt.Fprintf(&summary, "%s is %s\n", d.Path, d.State)
	}
	return fmt.Errorf("%s    fix: run go generate, or the same command without -check", &summary)
}

// ballast is memory that is never touched, and so never resident. Converting keeps little
// of what it allocates, and with so small a heap a third of its time would go to collecting.
const ballast = 32 << 20
