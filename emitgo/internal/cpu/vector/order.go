package vector

import "slices"

// Each operation is emitted for all the rows in flight before the next, so all their intermediate
// values are alive at once. The processor needs no such help to overlap a few short chains.

// maxPostponed bounds the instructions that wait at once.
const maxPostponed = 64

// postpone moves each lazy instruction down to the first that needs it, within its straight run of code.
// Writes says how often each register is set.
func (p *Program) postpone(writes []int32) {
	var (
		waiting []Instr
		place   func(in Instr)
	)
	code := p.Code[:0] // It never overtakes what is being read.
	release := func(due func(Instr) bool) {
		for i := slices.IndexFunc(waiting, due); i >= 0; i = slices.IndexFunc(waiting, due) {
			in := waiting[i]
			waiting = slices.Delete(waiting, i, i+1)
			place(in)
		}
	}
	place = func(in Instr) {
		release(func(w Instr) bool {
			return in.Dst == 0 || in.Cold || slices.Contains(in.Args[:], w.Dst) || writes[in.Dst] > 1 && slices.Contains(w.Args[:], in.Dst)
		})
		code = append(code, in)
	}
	for _, in := range p.Code {
		switch {
		case in.Lazy && !in.Cold && in.Op.isPlain() && writes[in.Dst] == 1 && len(waiting) < maxPostponed:
			waiting = append(waiting, in)
		case len(waiting) == 0:
			code = append(code, in)
		default:
			place(in)
		}
	}
	release(func(Instr) bool { return true })
	p.Code = code
}

// isPlain reports whether op gives a vector, from its operands or from memory, and does nothing else.
func (op Op) isPlain() bool { return op <= Keep || op == Permute || op == LoadOne || op == LoadRun }
