package ir

import (
	"math"
	"testing"
)

func TestPrint(t *testing.T) {
	const want = `chapter Sums

const gain i32 = add 1 2
table primes i32 = [2, 3, 5]

func scale(n i32) -> (i32)
  yield mul n gain

func wait(dev device) -> (device)
  dev1 = barrier dev
  yield dev1

func total[b](dev device, count i32, gid i32) -> (device)
  dev1, sum = nest
    loop (dev2, i, sum'1) = (dev, 0, 0)
      if eq i count
        yield dev2, sum'1
      else
        dev3, x = load dev2 b i
        again dev3, add i 1, add sum'1 x
  dev4 = call wait dev1
  prime = primes[gid]
  dev5 = store dev4 b gid (scale (add sum prime))
  yield dev5

entry total = total(uniform, gid)
  workgroup 256, barrier
  buffer 0 b, loaded, stored
  uniform count i32
`
	if got := newSample().program().String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestPrintLiteral(t *testing.T) {
	for want, literal := range map[string]Literal{
		"true":       {Type: Bool, Value: 1},
		"-7":         i32(-7),
		"0xffffffff": {Type: I32, Value: I32.Int(-1), Hex: true},
		"2.0":        f32(2),
		"0.1":        f32(0.1),
		"1e+20":      f32(1e20),
		"-Inf":       f32(math.Inf(-1)),
		"NaN":        f32(math.NaN()),
	} {
		if got := literal.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
