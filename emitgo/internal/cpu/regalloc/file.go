package regalloc

import "slices"

// A file is the registers of a bank, and for each a bit for every moment at which it is taken.
type file struct {
	registers []int8
	busy      [][]uint64
}

func newFile(registers []int8, moments int) *file {
	f := &file{registers: registers}
	for range registers {
		f.busy = append(f.busy, make([]uint64, moments/64+1))
	}
	return f
}

func (f *file) clobber(registers []int8, at int32) {
	for _, register := range registers {
		f.busy[slices.Index(f.registers, register)][at/64] |= 1 << (at % 64)
	}
}

// take returns a register that was free from first to last, or InMemory. It tries the one that it is given first.
func (f *file) take(first, last int32, liked int8) int8 {
	const all = 1<<64 - 1
	span := func(word int32) uint64 { return all << max(first-64*word, 0) & (all >> max(64*word+63-last, 0)) }
	try := func(busy []uint64) bool {
		for word := first / 64; word <= last/64; word++ {
			if busy[word]&span(word) != 0 {
				return false
			}
		}
		for word := first / 64; word <= last/64; word++ {
			busy[word] |= span(word)
		}
		return true
	}
	if i := slices.Index(f.registers, liked); i >= 0 && try(f.busy[i]) {
		return liked
	}
	for i, busy := range f.busy {
		if try(busy) {
			return f.registers[i]
		}
	}
	return InMemory
}
