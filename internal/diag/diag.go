// Package diag holds source positions and the messages that point at them.
// A message is data until it is printed, and a List sorts by position, so work
// done in parallel reports in one order.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Diagnostic is one fault or warning.
type Diagnostic struct {
	Pos     Pos
	Warning bool
	Message string
	Fix     string // the likely remedy, if there is one
	Edits   []Edit // together they carry out Fix, if it is exact
	Notes   []Note

	kind kind
}

// An Edit puts Text in place of what stands at Pos. An empty span inserts.
type Edit struct {
	Pos  Pos
	Text string
}

// A Note points at a second place that explains a Diagnostic.
type Note struct {
	Pos     Pos
	Message string
}

// Errorf returns a fault at pos.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Suggest sets the likely remedy, in place of any earlier one and its edits, and returns d.
func (d *Diagnostic) Suggest(format string, args ...any) *Diagnostic {
	d.Fix, d.Edits = fmt.Sprintf(format, args...), nil
	return d
}

// Replace adds an edit to the remedy that was last suggested, and returns d.
func (d *Diagnostic) Replace(pos Pos, text string) *Diagnostic {
	d.Edits = append(d.Edits, Edit{pos, text})
	return d
}

// Note adds a related place and returns d.
func (d *Diagnostic) Note(pos Pos, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{pos, fmt.Sprintf(format, args...)})
	return d
}

// A List collects the diagnostics of a batch.
type List []*Diagnostic

// Errorf adds a fault at pos and returns it.
func (l *List) Errorf(pos Pos, format string, args ...any) *Diagnostic {
	d := Errorf(pos, format, args...)
	*l = append(*l, d)
	return d
}

// Warnf adds a warning at pos and returns it.
func (l *List) Warnf(pos Pos, format string, args ...any) *Diagnostic {
	d := l.Errorf(pos, format, args...)
	d.Warning = true
	return d
}

// Add adds the diagnostics in err. Any other error becomes a fault with no position.
func (l *List) Add(err error) {
	if list, ok := errors.AsType[List](err); ok {
		*l = append(*l, list...)
	} else if d, ok := errors.AsType[*Diagnostic](err); ok {
		*l = append(*l, d)
	} else if err != nil {
		l.Errorf(Pos{}, "%v", err)
	}
}

// Sorted returns the diagnostics in source order, each once.
func (l List) Sorted() List {
	sorted := slices.SortedStableFunc(slices.Values(l), compare)
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return compare(a, b) == 0 })
}

// Err returns the sorted list if it holds a fault, and nil if it holds only warnings.
func (l List) Err() error {
	if slices.ContainsFunc(l, func(d *Diagnostic) bool { return !d.Warning }) {
		return l.Sorted()
	}
	return nil
}

// maxPrinted is how many diagnostics of a list are printed. Finding each one's line takes a pass over its file.
const maxPrinted = 1000

// Error prints each diagnostic in turn.
func (l List) Error() string {
	var texts []string
	for _, d := range l[:min(len(l), maxPrinted)] {
		texts = append(texts, d.Error())
	}
	if len(l) > maxPrinted {
		texts = append(texts, fmt.Sprintf("and %d more", len(l)-maxPrinted))
	}
	return strings.Join(texts, "\n")
}

func compare(a, b *Diagnostic) int {
	return cmp.Or(
		cmp.Compare(a.Pos.path(), b.Pos.path()),
		cmp.Compare(a.Pos.Start, b.Pos.Start),
		cmp.Compare(a.Message, b.Message),
	)
}
