package regalloc

import (
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/vector"
)

func TestNoStayOutlastsTheQuickWayThatBeganIt(t *testing.T) {
	const mask vector.Reg = 2
	store := vector.Instr{Op: vector.StoreMasked, Args: [4]vector.Reg{3: mask}}
	a := &allocator{
		Program: &vector.Program{Regs: []vector.Register{mask: {Class: vector.Mask}}, Code: []vector.Instr{
			{Op: vector.JumpIfNotBelow, Label: 1, Local: true},
			store,
			{Op: vector.Label, Label: 1, Local: true, Cold: true},
			{Op: vector.Jump, Label: 2, Local: true, Cold: true},
			{Op: vector.Label, Label: 2, Local: true},
			store,
		}},
		Allocation: Allocation{Places: []Place{mask: {Register: InMemory}}},
		lives:      []life{mask: {last: moment(5)}},
	}
	if stays := a.findStays(); len(stays) > 0 {
		t.Errorf("the mask stays in a register for instructions %v, of which the first may be skipped", stays[0].at)
	}
}
