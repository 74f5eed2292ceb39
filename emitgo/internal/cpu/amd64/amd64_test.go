package amd64

import (
	"maps"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// What the assembly computes is tested by running it, in packages endtoend and property.

func TestTargetsSpellTheSameOperations(t *testing.T) {
	want := slices.Sorted(maps.Keys(Targets[0].lines))
	for _, target := range Targets {
		if got := slices.Sorted(maps.Keys(target.lines)); !slices.Equal(got, want) {
			t.Errorf("%s spells %v, want %v", target.Name, got, want)
		}
	}
}

// The allocator may give d the register of an operand that is read for the last time.
func TestNoLineReadsAnOperandAfterTheResultIsWritten(t *testing.T) {
	for _, target := range Targets {
		for op, lines := range target.lines {
			written := map[bool]bool{}
			for _, l := range lines {
				for _, p := range l.forms[0] {
					if written[l.cold] && p.register {
						t.Errorf("%s: %s mentions %s after its result", target.Name, op, p.hole)
					}
					written[l.cold] = written[l.cold] || p.hole == "d"
				}
			}
		}
	}
}

func TestValuesThatOverlapGetDifferentPlaces(t *testing.T) {
	const values = 40
	p := &vector.Program{Regs: make([]vector.Register, values+2)}
	for r := vector.Reg(1); r <= values; r++ {
		p.Code = append(p.Code, vector.Instr{Op: vector.Word, Dst: r})
	}
	p.Code = append(p.Code, vector.Instr{Op: vector.Label, Label: 1})
	for r := vector.Reg(1); r <= values; r++ {
		p.Code = append(p.Code, vector.Instr{Op: vector.PutRun, A: r})
	}
	// This one starts after the others' last use, but the loop comes round to them again.
	p.Code = append(p.Code, vector.Instr{Op: vector.Word, Dst: values + 1}, vector.Instr{Op: vector.Jump, Label: 1})

	for _, target := range Targets {
		fn := newFunction(target, p)
		fn.allocate()
		fn.layOut()
		owners, inRegisters := map[[2]int32]int{}, 0
		for r, place := range fn.places[1:] {
			key := [2]int32{int32(place.register), place.offset}
			if other, taken := owners[key]; taken {
				t.Errorf("%s: values %d and %d share %v", target.Name, other+1, r+1, key)
			}
			if owners[key] = r; place.register != inMemory {
				inRegisters++
			}
		}
		if inRegisters != len(target.registers) {
			t.Errorf("%s: %d registers are used, of %d", target.Name, inRegisters, len(target.registers))
		}
	}
}
