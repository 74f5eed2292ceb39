package codex

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/codexgen/codexgen/codex/internal/check"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/survey"
)

// A Survey says what each word of some chapters means, for an editor.
// Its fields are the compiler's own, and change between releases.
type Survey struct {
	Files []*survey.File // the chapters that could be read, those that they cite, and the built-in ones
}

// Survey reads chapters as [Dialect.LoadFS] does, and reports no fault but one of codexgen's own.
func (d Dialect) Survey(fsys fs.FS, paths ...string) (_ *Survey, err error) {
	defer diag.Recover(&err, diag.Pos{})
	l, library := d.loaderOf(fsys), d.builtins()
	_, _ = l.load(paths) // A chapter is surveyed whatever its faults.
	chapters := slices.AppendSeq(append(l.chapters, library.Prelude), maps.Values(library.Gpu))
	return &Survey{check.Survey(chapters)}, nil
}
