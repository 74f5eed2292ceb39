package vector

import (
	"slices"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/opt"
	"github.com/codexgen/codexgen/emitgo/internal/cpu/schedule"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
)

const helpers = `
  upto : Integer, Integer, Integer, Integer -> Integer
  upto (limit) (x) (i) (sum) = if i >= limit then sum else upto limit x (i + 1) (sum * x + i)`

func TestInstructions(t *testing.T) {
	for _, c := range []struct {
		value string
		op    Op
		want  int // in a program of two ways
	}{
		{"device-load src n", LoadOne, 1},
		{"device-load src (gid + n)", LoadRun, 2},
		{"device-load src (gid * 4)", LoadAny, 2},
		{"device-load src (min gid n)", LoadNear, 2},
		{"gid", StoreRun, 2},
		{"device-store src (gid * 2) 1", StoreAny, 2},
		{"if gid < n then gid else 0", Keep, 2},
		{"upto n gid 0 0", Blend, 0},   // The lanes leave together.
		{"upto gid gid 0 0", Blend, 2}, // Only the sum is wanted afterwards.
	} {
		k, err := opt.Optimise(irtest.Storing(t, helpers, c.value))
		if err != nil {
			t.Fatal(err)
		}
		code := Vectorise(schedule.New(k, opt.Vector), Shape{Lanes: 8, Ways: 2}).Code
		if got := len(slices.DeleteFunc(code, func(in Instr) bool { return in.Op != c.op })); got != c.want {
			t.Errorf("%s has %d of %s, want %d", c.value, got, c.op, c.want)
		}
	}
}

func TestTidy(t *testing.T) {
	p := &Program{Regs: make([]Register, 6), Code: []Instr{
		{Op: Mul, Dst: 5, A: 1, B: 1}, // never read
		{Op: Add, Dst: 3, A: 1, B: 2}, // 1 is still to be read, so this cannot go straight there
		{Op: Sub, Dst: 4, A: 1, B: 2},
		{Op: Copy, Dst: 1, A: 3},
		{Op: Copy, Dst: 2, A: 4},
	}}
	want := []Instr{{Op: Add, Dst: 3, A: 1, B: 2}, {Op: Sub, Dst: 2, A: 1, B: 2}, {Op: Copy, Dst: 1, A: 3}}
	if p.tidy(); !slices.Equal(p.Code, want) {
		t.Errorf("got %v, want %v", p.Code, want)
	}
}
