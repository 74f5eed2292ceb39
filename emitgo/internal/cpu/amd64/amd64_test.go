package amd64

import (
	"strings"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// What the assembly computes is tested by running it, in packages endtoend and property.

var targets = []*Target{AVX2, AVX512}

func TestEveryOperationIsSpelled(t *testing.T) {
	for _, target := range targets {
		for _, op := range vector.Ops() {
			if moves := op == vector.Copy || op == vector.Declare; !moves && (target.spellings[op] == nil || target.spellings[op][0].lines == nil) {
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
				for _, l := range s.lines {
					for _, p := range l[0] {
						if written && p.register && !p.number && strings.Contains("abce", p.hole) {
							t.Errorf("%s: %s reads %s after writing its result", target.name, op, p.hole)
						}
						written = written || p.hole == "d"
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
				for _, l := range s.lines {
					needed := 0
					for _, p := range l[0] {
						if p.register && !p.memory && !p.number && !p.written && strings.Contains("abce", p.hole) {
							needed++
						}
					}
					if mixed := op == vector.StoreRun || op == vector.StoreMasked; needed > 2 && !mixed {
						t.Errorf("%s: a line of %s needs %d registers", target.name, op, needed)
					}
				}
			}
		}
	}
}
