package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/trace"
	"github.com/codexgen/codexgen/internal/diag"
)

// noteTrace ends a finding with the command that traces it.
func (d *demoFlags) noteTrace(paths []string, finding *diag.Diagnostic, target trace.Target) {
	common := []string{"codexgen", "trace"}
	if *d.plan != "" {
		common = append(common, "-plan", filepath.ToSlash(*d.plan))
	}
	if d.loader.Wide {
		common = append(common, "-width", "64")
	}
	if d.loader.Partial {
		common = append(common, "-partial")
	}
	if d.loader.SourceMath {
		common = append(common, "-math", "source")
	}
	paths = names(paths, filepath.ToSlash)
	if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "-") }) {
		paths = slices.Insert(paths, 0, "--")
	}
	finding.Note(diag.Pos{}, "to trace it, run: %s", strings.Join(names(slices.Concat(common, targetFlags(target), paths), quote), " "))
}

// targetFlags is the inverse of [traceFlags.target].
func targetFlags(target trace.Target) []string {
	demo, first, last := target.Demo, target.Frames.First, target.Frames.Last
	args := []string{"-demo", demo.Name}
	if first > 0 && runner.IsSimulation(demo) {
		args = append(args, "-frames", fmt.Sprintf("%d:%d", first, last))
	} else if last > 0 {
		args = append(args, "-frames", strconv.Itoa(last))
	}
	if target.Pass != nil && len(demo.Passes) > 1 {
		args = append(args, "-pass", strconv.Itoa(slices.Index(demo.Passes, target.Pass)+1))
	}
	switch show, place := demo.Show, target.Place; {
	case target.Buffer == nil && target.Pass.Entry.Axes:
		return append(args, "-thread", fmt.Sprintf("%d,%d,%d", place[0], place[1], place[2]))
	case target.Buffer == nil:
		return append(args, "-thread", strconv.Itoa(place[0]))
	case show != nil && !show.Sprites && show.Buffer == target.Buffer && target.Word < show.Width*show.Height:
		return append(args, "-at", fmt.Sprintf("%d,%d", target.Word%show.Width, target.Word/show.Width))
	}
	return append(args, "-word", fmt.Sprintf("%s:%d", target.Buffer.Name, target.Word))
}

var plainWord = regexp.MustCompile(`^[\pL\pN_.,:/-]+$`)

// quote keeps a shell from reading anything into an argument.
func quote(arg string) string {
	if plainWord.MatchString(arg) {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}
