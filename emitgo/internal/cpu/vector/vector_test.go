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
		want  int // in a program of two ways, or of a light sweep and its tail
	}{
		{"device-load src n", LoadOne, 1},
		{"device-load src (gid + n)", LoadRun, 2},
		{"device-load src (gid * 4)", Shuffle, 6},
		{"device-load src (gid * 40)", Gather, 2},
		{"device-load src (min gid n)", Permute, 2},
		{"gid", StoreRun, lightWays + 1},
		{"device-store src (gid * 20) 1", Scatter, lightWays + 1},
		{"if gid < n then gid else 0", Keep, 2},
		{"upto n gid 0 0", Blend, 0},   // The lanes leave together.
		{"upto gid gid 0 0", Blend, 2}, // Only the sum is wanted afterwards.
	} {
		k, err := opt.Optimise(irtest.Storing(t, helpers, c.value), nil)
		if err != nil {
			t.Fatal(err)
		}
		code := Vectorise(schedule.New(k.For(opt.Vector), opt.Vector), Machine{Lanes: 8}).Code
		if got := len(slices.DeleteFunc(code, func(in Instr) bool { return in.Op != c.op || in.Cold })); got != c.want {
			t.Errorf("%s has %d of %s, want %d", c.value, got, c.op, c.want)
		}
	}
}

func TestTidy(t *testing.T) {
	store := instr(StoreMasked, 0, 0, 2, 3)
	p := &Program{Regs: make([]Register, 7), Code: []Instr{
		instr(Mul, 6, 2).into(6), // never read but by itself
		instr(Add, 2, 3).into(4), // 2 is still to be read, so this cannot go straight there
		instr(Sub, 2, 3).into(5),
		instr(Copy, 4).into(2),
		instr(Copy, 5).into(3),
		store,
	}}
	want := []Instr{instr(Add, 2, 3).into(4), instr(Sub, 2, 3).into(3), instr(Copy, 4).into(2), store}
	if p.tidy(); !slices.Equal(p.Code, want) {
		t.Errorf("got\n%v", p)
	}
}

// The first copy leaves 5 with the readers of 4 as well as its own.
func TestTidyKeepsWhatIsReadAfterTwoCopies(t *testing.T) {
	store := func(r Reg) Instr { return instr(StoreRun, 0, 0, r) }
	p := &Program{Regs: make([]Register, 7), Code: []Instr{
		instr(Add, 2, 3).into(4), store(4), instr(Copy, 4).into(5), instr(Copy, 5).into(6), store(6), store(5),
	}}
	want := []Instr{instr(Add, 2, 3).into(5), store(5), instr(Copy, 5).into(6), store(6), store(5)}
	if p.tidy(); !slices.Equal(p.Code, want) {
		t.Errorf("got\n%v", p)
	}
}
