package opt

import "github.com/codexgen/codexgen/internal/ir"

// Check returns the error that [Optimise] would. Only inlining can fail, so no pass is run.
func Check(entry *ir.Entry) error {
	_, err := inline(entry)
	return err
}
