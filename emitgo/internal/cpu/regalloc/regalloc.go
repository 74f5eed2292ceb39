// Package regalloc gives the values of a vector program their registers, for any processor.
//
// A value has one register for its whole life, or else a slot in the frame. Those
// that are used most often for the time they live choose first. A value that lives
// long, or a constant, may also be given a register for just one innermost loop.
package regalloc

import (
	"cmp"
	"math"
	"slices"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

// A Bank is a set of registers that are alike.
type Bank uint8

// The banks.
const (
	Vectors Bank = iota
	Masks
	Generals
	banks
)

// A Machine says which registers values may have.
type Machine struct {
	Registers   [banks][]int8 // if it has no masks, those are vectors
	VectorBytes int
	Needs       func(*vector.Instr) Needs
}

// Needs is what a target takes to spell one instruction, besides its operands.
type Needs struct {
	Temps    int    // vector registers that none of its operands has
	Clobbers []int8 // vector registers that it changes, once it has read its operands
}

// BankOf returns the bank for a class of values.
func (m *Machine) BankOf(class vector.Class) Bank {
	switch {
	case class == vector.Scalar || class == vector.Pointer:
		return Generals
	case class == vector.Mask && m.Registers[Masks] != nil:
		return Masks
	}
	return Vectors
}

// InMemory is the Register of a value that has none. A constant then has no slot either.
const InMemory = -1

// A Place is where a value is kept.
type Place struct {
	Register int8
	Slot     int32 // how many bytes below the frame's pointer it starts
}

// An Allocation is the places of a program's values.
type Allocation struct {
	Places []Place              // by vector.Reg
	Temps  map[int][]vector.Reg // by the number of an instruction
	Slots  int                  // bytes that the slots take, a multiple of a vector's
}

// A life is when a value is needed. An instruction reads at twice its number, and writes one later.
type life struct {
	first, last int32
	weight      float32
	like        vector.Reg // a value that it is copied to or from
}

func (l life) overlaps(m life) bool { return l.first <= m.last && m.first <= l.last }

func (l life) priority() float32 { return l.weight / float32(l.last-l.first+1) }

type allocator struct {
	*vector.Program
	*Machine
	Allocation
	lives []life
	loops []loop
	files [banks]*file
	in    []int32 // for each instruction, the innermost loop around it, or -1
}

// loanWeight is for a vector that a loop only reads. In memory that costs no store, and nothing waits for it.
const loanWeight = 0.25

// Allocate places the values of p. It may take copies out of p, and add some before its loops.
func Allocate(p *vector.Program, m *Machine) Allocation {
	a := &allocator{Program: p, Machine: m, Allocation: Allocation{Temps: map[int][]vector.Reg{}}}
	if a.measure(); a.coalesce() {
		a.measure()
	}
	loans := a.lend()
	a.measure()
	for _, l := range loans { // If it gets no register, the loop reads the value itself.
		a.lives[l.from].last = max(a.lives[l.from].last, a.lives[l.to].last)
		if a.Regs[l.to].Class == vector.Vector {
			a.lives[l.to].weight *= loanWeight
		}
	}
	a.choose()
	a.recall(loans)
	a.giveSlots()
	a.lodge()
	return a.Allocation
}

func (a *allocator) choose() {
	files := &a.files
	for bank := range files {
		files[bank] = newFile(a.Registers[bank], 2*len(a.Code)+4)
	}
	for i := range a.Code {
		needs := a.Needs(&a.Code[i])
		files[Vectors].clobber(needs.Clobbers, moment(i)+1)
		for range needs.Temps {
			a.Temps[i] = append(a.Temps[i], a.NewReg(vector.Register{}))
			a.lives = append(a.lives, life{first: moment(i), last: moment(i) + 1, weight: math.MaxFloat32})
		}
	}
	a.Places = make([]Place, len(a.Regs))
	var order []vector.Reg
	for r := range a.Places {
		if a.Places[r].Register = InMemory; a.needsPlace(vector.Reg(r)) {
			order = append(order, vector.Reg(r))
		}
	}
	slices.SortFunc(order, func(x, y vector.Reg) int {
		return cmp.Or(cmp.Compare(a.lives[y].priority(), a.lives[x].priority()), cmp.Compare(x, y))
	})
	for _, r := range order {
		l, bank := a.lives[r], a.BankOf(a.Regs[r].Class)
		a.Places[r].Register = files[bank].take(l.first, l.last, a.Places[l.like].Register)
	}
}

func (a *allocator) needsPlace(r vector.Reg) bool {
	return r > vector.Frame && a.lives[r].last > 0 && !a.Regs[r].Const
}

// giveSlots lets values share a slot if their lives do not meet. The words
// come first and take a round size, so that one slot more seldom moves any other.
func (a *allocator) giveSlots() {
	var spilled []vector.Reg
	for r, place := range a.Places {
		if place.Register == InMemory && a.needsPlace(vector.Reg(r)) {
			spilled = append(spilled, vector.Reg(r))
		}
	}
	slices.SortStableFunc(spilled, func(x, y vector.Reg) int { return cmp.Compare(a.lives[x].first, a.lives[y].first) })
	const wordBytes = 8
	for _, size := range []int{wordBytes, a.VectorBytes} {
		var busyUntil []int32
		for _, r := range spilled {
			if (a.BankOf(a.Regs[r].Class) == Vectors) != (size == a.VectorBytes) {
				continue
			}
			slot := slices.IndexFunc(busyUntil, func(last int32) bool { return last < a.lives[r].first })
			if slot < 0 {
				slot, busyUntil = len(busyUntil), append(busyUntil, 0)
			}
			busyUntil[slot], a.Places[r].Slot = a.lives[r].last, int32(a.Slots+(slot+1)*size)
		}
		a.Slots += (tile.Round(len(busyUntil)*size) + a.VectorBytes - 1) / a.VectorBytes * a.VectorBytes
	}
}
