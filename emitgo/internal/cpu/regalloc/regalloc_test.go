package regalloc

import (
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

func machine(needs func(*vector.Instr) Needs) *Machine {
	return &Machine{Registers: [banks][]int8{Vectors: {0, 1, 2, 3, 4, 5}, Generals: {0}}, VectorBytes: 32, Needs: needs}
}

func needsNothing(*vector.Instr) Needs { return Needs{} }

// looping returns a program that sets so many values, and reads them all in a loop which ends with last.
func looping(values int, last vector.Instr) (p *vector.Program, regs []vector.Reg) {
	p = &vector.Program{Regs: make([]vector.Register, vector.Frame+1)}
	for range values {
		regs = append(regs, p.NewReg(vector.Register{}))
		p.Code = append(p.Code, vector.Instr{Op: vector.LoadRun, Dst: regs[len(regs)-1]})
	}
	p.Code = append(p.Code, vector.Instr{Op: vector.Loop, Label: 1})
	for _, r := range regs {
		p.Code = append(p.Code, vector.Instr{Op: vector.StoreRun, Args: [4]vector.Reg{2: r}})
	}
	last.Dst = p.NewReg(vector.Register{})
	p.Code = append(p.Code, last, vector.Instr{Op: vector.Jump, Label: 1})
	return p, append(regs, last.Dst)
}

// The last value starts after the others' last use, but the loop comes round to them again.
func TestValuesThatOverlapGetDifferentPlaces(t *testing.T) {
	p, regs := looping(20, vector.Instr{Op: vector.LoadRun})
	places, owners, inRegisters := Allocate(p, machine(needsNothing)).Places, map[Place]vector.Reg{}, 0
	for _, r := range regs {
		if other, taken := owners[places[r]]; taken {
			t.Errorf("values %d and %d share %v", other, r, places[r])
		}
		if owners[places[r]] = r; places[r].Register != InMemory {
			inRegisters++
		}
	}
	if inRegisters != 6 {
		t.Errorf("%d registers are used, of 6", inRegisters)
	}
}

func TestNothingLivesInAClobberedRegisterOrATemporary(t *testing.T) {
	p, regs := looping(4, vector.Instr{Op: vector.LoadBlock})
	at := len(p.Code) - 2
	a := Allocate(p, machine(func(in *vector.Instr) Needs {
		if in.Op == vector.LoadBlock {
			return Needs{Temps: 1, Clobbers: []int8{0, 1}}
		}
		return Needs{}
	}))
	for _, r := range regs {
		if got := a.Places[r].Register; got == 0 || got == 1 || got == a.Places[a.Temps[at][0]].Register {
			t.Errorf("value %d is in register %d", r, got)
		}
	}
}

func TestALoopIsLentItsConstantsIfThereIsRoom(t *testing.T) {
	for m, want := range map[*Machine]bool{machine(needsNothing): true, {VectorBytes: 32, Needs: needsNothing}: false} {
		p, _ := looping(2, vector.Instr{Op: vector.Abs})
		constant := p.NewReg(vector.Register{Const: true, Bits: 7})
		p.Code[len(p.Code)-2].Args[0] = constant
		a := Allocate(p, m)
		if read := p.Code[len(p.Code)-2].Args[0]; (read != constant) != want || (a.Places[read].Register != InMemory) != want {
			t.Errorf("with the registers %v, the loop reads %v", m.Registers, a.Places[read])
		}
	}
}
