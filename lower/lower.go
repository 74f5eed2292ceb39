// Package lower turns checked chapters into the program that every back end reads. It decides
// which definitions are entries, which of their parameters are buffers, and what is refused.
//
// It is a partial evaluator. It runs each entry on values whose shape is known (records, closures,
// buffers, constant lists) and whose scalars are not, and writes down the operations on those
// scalars. A definition becomes one function for each shape of its arguments, so nothing but
// scalars is left at run time, and only what an entry reaches is translated or refused.
package lower

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/sealed"
	"github.com/codexgen/codexgen/internal/typed"
)

// A Program is a batch of lowered chapters, ready for a back end.
type Program struct{ sealed.Box[*ir.Program] }

// Lower translates the entries of each chapter. A chapter without one is left out.
//
// The error lists every fault of the batch, in order. Even then the Program is not nil:
// it holds the chapters that have no fault.
func Lower(checked *codex.Program) (*Program, error) {
	program := sealed.Open[*typed.Program](checked)
	sources := program.Chapters
	chapters := make([]*ir.Chapter, len(sources))
	errs := make([]error, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, source := range sources {
		group.Go(func() error {
			chapters[i], errs[i] = lowerChapter(source, widthsOf(program))
			return nil
		})
	}
	_ = group.Wait() // Faults are kept by chapter, so that all are reported.
	var faults diag.List
	for _, err := range errs {
		faults.Add(err)
	}
	chapters = slices.DeleteFunc(chapters, func(c *ir.Chapter) bool { return c == nil || len(c.Entries) == 0 })
	slices.SortStableFunc(chapters, func(a, b *ir.Chapter) int { return cmp.Compare(a.Name, b.Name) })
	return &Program{sealed.Seal(&ir.Program{Chapters: chapters})}, faults.Err()
}
