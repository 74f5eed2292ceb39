package vet

import "github.com/codexgen/codexgen/internal/diag"

// A kind is a kind of finding.
type kind uint8

const (
	outOfBounds kind = iota
	outOfRange
	misaligned
	race
	overflow
	imprecise
	zeroDivisor
	notFinite
	unstoredPixels
	lostValue
)

type finding struct {
	*diag.Diagnostic
	kind   kind
	thread int // the number of the one that it names
}

// noThread stands for the thread of a finding that names none.
const noThread = -1

type findingKey struct {
	kind kind
	pos  diag.Pos
}

// findings keeps the first finding of each kind at each position.
type findings struct {
	seen map[findingKey]bool
	list []finding
}

// isNew reports whether a finding would be kept, and so is worth wording.
func (f *findings) isNew(k kind, pos diag.Pos) bool { return !f.seen[findingKey{k, pos}] }

func (f *findings) add(k kind, thread int, d *diag.Diagnostic) {
	if f.seen == nil {
		f.seen = map[findingKey]bool{}
	}
	if f.isNew(k, d.Pos) {
		f.seen[findingKey{k, d.Pos}] = true
		f.list = append(f.list, finding{d, k, thread})
	}
}

// take moves the findings of other to f. Other still knows that it has seen them.
func (f *findings) take(other *findings) {
	for _, found := range other.list {
		f.add(found.kind, found.thread, found.Diagnostic)
	}
	other.list = nil
}
