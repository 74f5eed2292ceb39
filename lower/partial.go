package lower

import (
	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// Partial is like [Lower], but an entry that cannot be translated is no fault. Its chapter
// lists it as omitted, and is in the Program even if that leaves it no entry. A plan may name
// an omitted entry, so the caller must keep such demos, and such chapters, from the emitters.
func Partial(checked *codex.Program) (*Program, error) { return lowerAll(checked, lowerWhatCan) }

// lowerWhatCan lowers the entries that are not refused, just as if the others were not there.
// Each is tried by itself, since a helper that two of them share is lowered, and refused, only once.
func lowerWhatCan(source *typed.Chapter, defs []*typed.Def, w widths, watches typed.Watches) (*ir.Chapter, error) {
	lowered, err := lowerChapter(source, defs, w, watches)
	if diag.Refusal(err) == nil {
		return lowered, err
	}
	var (
		kept    []*typed.Def
		omitted []ir.Omission
	)
	for _, def := range defs {
		_, err := lowerChapter(source, []*typed.Def{def}, w, watches)
		if why := diag.Refusal(err); why != nil {
			omitted = append(omitted, ir.Omission{Entry: &ir.Entry{Name: def.Name, Pos: def.Pos}, Why: why})
		} else {
			kept = append(kept, def)
		}
	}
	if lowered, err = lowerChapter(source, kept, w, watches); err != nil {
		return nil, err
	}
	for _, o := range omitted {
		o.Entry.Chapter = lowered
	}
	lowered.Omitted = omitted
	return lowered, nil
}
