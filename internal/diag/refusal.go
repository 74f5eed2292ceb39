package diag

import "slices"

// A kind tells the faults that a caller may go on after from those that it may not.
type kind uint8

const (
	mistake  kind = iota // in the input
	refusal              // of the entries that reach it, and of no others
	internal             // in codexgen
)

// Refuse marks the faults of l as reasons why some entries cannot be translated, and returns l.
// An internal error stays what it is.
func (l List) Refuse() List {
	for _, d := range l {
		if d.kind != internal {
			d.kind = refusal
		}
	}
	return l
}

// Refusal returns the first fault of err, provided that they all refuse entries. Otherwise it returns nil.
func Refusal(err error) *Diagnostic {
	var faults List
	faults.Add(err)
	faults = slices.DeleteFunc(faults.Sorted(), func(d *Diagnostic) bool { return d.Warning })
	if len(faults) == 0 || slices.ContainsFunc(faults, func(d *Diagnostic) bool { return d.kind != refusal }) {
		return nil
	}
	return faults[0]
}

// HasRefusal reports whether any fault of l refuses an entry.
func (l List) HasRefusal() bool {
	return slices.ContainsFunc(l, func(d *Diagnostic) bool { return d.kind == refusal && !d.Warning })
}
