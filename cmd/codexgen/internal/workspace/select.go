package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/guess"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

// Select returns the demos with the given names, or all if there are no names.
// It is a fault if that leaves nothing to run. A demo that needs an omitted entry is a fault if it is named, and otherwise a warning.
//
// If no plan gives a demo, each pixel kernel becomes one, and Warnings gains what was guessed.
func (b *Batch) Select(names []string) ([]*plan.Demo, error) {
	if len(b.Demos) == 0 {
		if err := b.addPixelKernels(names); err != nil {
			return nil, err
		}
	}
	if len(b.Demos) == 0 {
		return nil, diag.Errorf(diag.Pos{}, "these chapters make up no demo: no plan runs them, and none draws pixels by itself").
			Suggest("save what 'codexgen plan' prints as %s beside them, or use -plan FILE or -plan %s", DefaultPlan, BuiltinPlan)
	}
	var (
		known  []string
		chosen []*plan.Demo
		faults diag.List
	)
	for _, demo := range b.Demos {
		known = append(known, demo.Name)
		switch omission := b.omissionIn(demo); {
		case len(names) > 0 && !slices.Contains(names, demo.Name):
		case omission == nil:
			chosen = append(chosen, demo)
		default:
			why := *omission.Why
			why.Message = fmt.Sprintf("demo %s cannot run, since %s is left out: %s", demo.Name, omission.Entry.FullName(), why.Message)
			faults = append(faults, &why)
		}
	}
	if len(names) == 0 && len(chosen) > 0 {
		for _, fault := range faults {
			fault.Warning = true
		}
		b.Warnings, faults = append(b.Warnings, faults...), nil
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			faults.Errorf(diag.Pos{}, "these chapters make up no demo named %q", name).
				Suggest("choose from: %s", strings.Join(known, ", ")).
				DidYouMean(name, slices.Values(known))
		}
	}
	return chosen, faults.Err()
}

// omissionIn returns the first entry of a demo that a partial batch has left out, or nil.
func (b *Batch) omissionIn(demo *plan.Demo) *ir.Omission {
	for _, pass := range demo.Passes {
		for _, chapter := range b.Chapters {
			if i := slices.IndexFunc(chapter.Omitted, func(o ir.Omission) bool { return o.Entry == pass.Entry }); i >= 0 {
				return &chapter.Omitted[i]
			}
		}
	}
	return nil
}

// Guess returns a demo for each entry, made up without a plan.
func (b *Batch) Guess() ([]guess.Demo, error) { return guess.Demos(b.Chapters, b.Source.Chapters) }

func (b *Batch) addPixelKernels(chosen []string) error {
	demos, err := b.Guess()
	for _, d := range demos {
		if !d.IsPixelKernel() {
			continue
		}
		b.Demos = append(b.Demos, d.Demo)
		if len(chosen) > 0 && !slices.Contains(chosen, d.Name) {
			continue
		}
		guessed := fmt.Sprintf("%s has no plan, so it is drawn at %d by %d: %s", d.Name, d.Show.Width, d.Show.Height, d.Size)
		if len(d.Unknown) > 0 {
			guessed += "; it is given " + d.Placeholders()
		}
		b.Warnings.Warnf(d.Pos, "%s", guessed).Suggest("to choose otherwise, start a plan with 'codexgen plan'")
	}
	return err
}
