package workspace

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

// Select returns the demos with the given names, or all if there are no names.
// It is a fault if that leaves nothing to run.
func (b *Batch) Select(names []string) ([]*plan.Demo, error) {
	if len(b.Demos) == 0 {
		return nil, diag.Errorf(diag.Pos{}, "these chapters make up no demo").
			Suggest("describe one in %s beside them, or name a plan with -plan", DefaultPlan)
	}
	var (
		known  []string
		chosen []*plan.Demo
		faults diag.List
	)
	for _, demo := range b.Demos {
		known = append(known, demo.Name)
		if len(names) == 0 || slices.Contains(names, demo.Name) {
			chosen = append(chosen, demo)
		}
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
