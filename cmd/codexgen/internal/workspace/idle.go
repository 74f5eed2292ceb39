package workspace

import (
	"path/filepath"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// Idle warns of each chapter without an entry of which one was expected: a pattern names its very file, or
// no chapter has any. One that another uses is left in peace, so that *.codex may take in a chapter of helpers.
func (b *Batch) Idle(patterns []string) (warnings diag.List) {
	if b.Incomplete {
		return nil
	}
	for _, chapter := range b.Source.Chapters {
		hasEntry := slices.ContainsFunc(b.Chapters, func(c *ir.Chapter) bool { return c.Pos == chapter.Pos })
		isNamed := slices.ContainsFunc(patterns, func(pattern string) bool { return filepath.Clean(pattern) == chapter.Pos.File.Path })
		isUsed := slices.ContainsFunc(b.Source.Chapters, func(c *typed.Chapter) bool { return slices.Contains(c.Uses, chapter) })
		if !hasEntry && (len(b.Chapters) == 0 || isNamed && !isUsed) {
			warnings.Warnf(chapter.Pos, "chapter %s has no entry, so it gives no files", chapter.Title).
				Suggest("an entry is a [Device] definition whose last parameter is gid, or that no other calls; opening is never one")
		}
	}
	return warnings
}
