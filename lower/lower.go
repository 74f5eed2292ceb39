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
	"github.com/codexgen/codexgen/internal/typed"
)

// A Program is a batch of lowered chapters with distinct titles, ready for a back end.
// [Program.Entries] describes it. Its fields are the compiler's own, and change between releases.
type Program ir.Program

// Lower translates the entries of each chapter. A chapter without one is left out.
//
// The error lists every fault of the batch, in order. Even then the Program is not nil:
// it holds the chapters that have no fault.
func Lower(checked *codex.Program) (*Program, error) { return lowerAll(checked, lowerChapter) }

// A lowering makes a chapter of some entries of a source.
type lowering func(source *typed.Chapter, entries []*typed.Def, w widths, watches typed.Watches) (*ir.Chapter, error)

func lowerAll(checked *codex.Program, lower lowering) (*Program, error) {
	sources, w := checked.Chapters, widthsOf((*typed.Program)(checked))
	chapters := make([]*ir.Chapter, len(sources))
	errs := make([]error, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, source := range sources {
		group.Go(func() error {
			defer diag.Recover(&errs[i], source.Pos)
			chapters[i], errs[i] = lower(source, entryDefs(source), w, checked.Watches)
			if c := chapters[i]; c != nil && len(c.Entries) > 0 {
				c.Exports = exportsOf(source, w)
			}
			return nil
		})
	}
	_ = group.Wait() // Faults are kept by chapter, so that all are reported.
	var faults diag.List
	titles, program := map[string]diag.Pos{}, &Program{}
	for i, source := range sources {
		faults.Add(errs[i])
		if other, taken := titles[source.Title]; taken {
			faults.Errorf(source.Pos, "two chapters are named %s", source.Title).
				Suggest("rename one, or convert them apart").
				Note(other, "the other is here")
			continue
		}
		titles[source.Title] = source.Pos
		if c := chapters[i]; c != nil && len(c.Entries)+len(c.Omitted) > 0 {
			program.Chapters = append(program.Chapters, c)
		}
	}
	slices.SortFunc(program.Chapters, func(a, b *ir.Chapter) int { return cmp.Compare(a.Name, b.Name) })
	return program, faults.Err()
}
