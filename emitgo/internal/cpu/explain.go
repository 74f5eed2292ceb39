package cpu

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/amd64"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/arm64"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/graph"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
	"github.com/codexgen/codexgen/internal/ir"
)

// Forms are what [Explain] can print: the graph and the schedule as vector code has
// them, the instructions for 16 lanes, how often each of the optimiser's rules applied,
// how often each target has each operation, and where each name of the optimised code
// comes from. With 64 bits the first two are scalar code's.
var Forms = []string{"graph", "schedule", "vector", "rules", "operations", "names"}

// Explain prints an entry in one of the [Forms]. On the way it checks the graph after
// every pass, and each schedule; a fault in those is the compiler's own, so it panics.
func Explain(entry *ir.Entry, form string) (string, error) {
	check := func(after string, err error) {
		if err != nil {
			panic(fmt.Sprintf("after %s: %v", after, err))
		}
	}
	watcher := &opt.Watcher{Fired: map[string]int{}, After: func(pass string, k opt.Kernel) { check(pass, k.Check(k.Device)) }}
	k, err := opt.Optimise(entry, watcher)
	if err != nil {
		return "", err
	}
	var p *schedule.Program
	origins := map[graph.Origin]bool{}
	styles := []opt.Style{opt.Scalar, opt.Vector}
	noVectors := scalarOnly(k)
	if k.Tallies(); noVectors != nil {
		styles = styles[:1]
	}
	for _, style := range styles {
		p = schedule.New(k.For(style), style)
		schedule.Walk(p.Body, func(stmt schedule.Stmt) { origins[*p.Origin(stmt)] = true })
		for _, n := range p.Live(p.Device) {
			origins[*n.Origin] = origins[*n.Origin] || n.Named
		}
		if check("scheduling", p.Check()); style == opt.Scalar {
			Targets[0].Spell("", p) // It has rules of its own.
		}
	}
	var code *vector.Program
	if noVectors == nil {
		code = vector.Vectorise(p, amd64.AVX512.Machine())
	} else if form == "vector" || form == "operations" {
		return "", noVectors
	}
	switch form {
	case "graph":
		return graph.Print(p.Device), nil
	case "schedule":
		return p.String(), nil
	case "vector":
		return code.String(), nil
	case "rules":
		if counted := maps.Clone(watcher.Fired); code != nil { // NEON adds the rules that only it has.
			vector.Vectorise(p, arm64.NEON{}.Machine())
			maps.Copy(watcher.Fired, counted)
		}
		var out strings.Builder
		for _, rule := range slices.Sorted(maps.Keys(watcher.Fired)) {
			fmt.Fprintf(&out, "%6d %s\n", watcher.Fired[rule], rule)
		}
		return out.String(), nil
	case "names":
		return names(origins), nil
	case "operations":
		return operations(p, amd64.AVX2) + operations(p, amd64.AVX512) + operations(p, arm64.NEON{}), nil
	}
	return "", fmt.Errorf("there is no form %q", form)
}

func names(origins map[graph.Origin]bool) string {
	var lines []string
	for origin, used := range origins {
		if used {
			lines = append(lines, fmt.Sprintf("%-20s %s\n", origin.Ident(), origin.Pos))
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

type vectorTarget interface {
	Name() string
	Machine() vector.Machine
}

func operations(p *schedule.Program, target vectorTarget) string {
	counts := map[vector.Op]int{}
	for _, in := range vector.Vectorise(p, target.Machine()).Code {
		counts[in.Op]++
	}
	var out strings.Builder
	for _, op := range target.Machine().Ops() {
		fmt.Fprintf(&out, "%6d %s %s\n", counts[op], target.Name(), op)
	}
	return out.String()
}
