package amd64

import (
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/assembly"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// What the assembly computes is tested by running it, in packages endtoend and property.

var targets = []*Target{AVX2, AVX512}

func TestEveryOperationIsSpelled(t *testing.T) {
	for _, target := range targets {
		for _, op := range target.machine.Ops() {
			if moves := op == vector.Copy || op == vector.Declare; !moves && (target.spellings[op] == nil || target.spellings[op][0].Lines == nil) {
				t.Errorf("%s has no row for %s", target.name, op)
			}
		}
	}
}

// The allocator may give d the register of an argument that is read for the last time.
func TestNoLineReadsAnArgumentAfterTheResultIsWritten(t *testing.T) {
	for _, target := range targets {
		for op, spellings := range target.spellings {
			for _, s := range spellings {
				written := false
				for _, l := range s.Lines {
					for _, p := range l[0] {
						if written && p.Register && !p.Number && strings.Contains("abce", p.Hole) {
							t.Errorf("%s: %s reads %s after writing its result", target.name, op, p.Hole)
						}
						written = written || p.Hole == "d"
					}
				}
			}
		}
	}
}

// Otherwise a result that has no register would be loaded, and not stored.
func TestEveryResultIsTheLastOperandOfItsLine(t *testing.T) {
	for _, target := range targets {
		for op, spellings := range target.spellings {
			for _, s := range spellings {
				for _, form := range slices.Concat(s.Lines...) {
					if slices.ContainsFunc(form, func(p assembly.Piece) bool { return p.Hole == "d" && !p.Written }) {
						t.Errorf("%s: a line of %s does not write its result", target.name, op)
					}
				}
			}
		}
	}
}

// There are two spares of each bank.
func TestNoLineNeedsAThirdSpare(t *testing.T) {
	for _, target := range targets {
		for op, spellings := range target.spellings {
			for _, s := range spellings {
				for _, l := range s.Lines {
					needed := 0
					for _, p := range l[0] {
						if p.Register && !p.Memory && !p.Number && !p.Written && strings.Contains("abce", p.Hole) {
							needed++
						}
					}
					if mixed := op == vector.StoreRun || op == vector.StoreMasked || op == vector.StoreHalves; needed > 2 && !mixed {
						t.Errorf("%s: a line of %s needs %d registers", target.name, op, needed)
					}
				}
			}
		}
	}
}
