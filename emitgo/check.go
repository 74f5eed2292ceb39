package emitgo

import (
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitgo/internal/cpu"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/lower"
)

// Check reports the faults and the warnings that [Emit] would, in a small part of its time.
// Neither the optimiser's passes nor the writing of code can find one, so it runs neither.
func Check(program *lower.Program, demos *demoplan.Plan, options Options) (err error) {
	defer diag.Recover(&err, diag.Pos{})
	var planned []*plan.Demo
	if demos != nil {
		planned = demos.Demos
	}
	if _, err := declare(program.Chapters, planned); err != nil {
		return err
	}
	var faults diag.List
	for _, chapter := range program.Chapters {
		for _, e := range chapter.Entries {
			faults.Guard(e.Pos, func() { reportUnoptimised(e, cpu.Check(e), &faults) })
		}
	}
	return options.settle(faults)
}

// settle returns the faults or, if they are all warnings, tells them to Warn.
func (o Options) settle(faults diag.List) error {
	err := faults.Err()
	if err == nil && o.Warn != nil {
		for _, warning := range faults.Sorted() {
			o.Warn(warning)
		}
	}
	return err
}
