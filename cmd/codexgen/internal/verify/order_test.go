package verify

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/ir/eval"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

// shuffler returns a back end with an order of its own, which gets a word of each spoilt buffer wrong.
func shuffler(spoilt bool) Player {
	return runner.WithDispatcher(func(ctx context.Context, pass *plan.Pass, _ int, d eval.Dispatch) error {
		d.Mix, d.Workers = rand.New(rand.NewPCG(7, 7)).IntN, 1
		err := eval.Compile(pass.Entry).Run(ctx, d)
		for _, words := range d.Buffers {
			if spoilt {
				words[0]++
			}
		}
		return err
	}, runner.Options{})
}

func TestOrderExcusesOnlyWhatItChanges(t *testing.T) {
	batch, err := workspace.Load([]string{"testdata/order"}, "")
	testenv.Must(t, err)
	trials, passes := NewTrials(batch.Demos)
	reference, err := runner.Open(t.Context(), runner.Eval, passes, runner.Options{Workers: 1})
	testenv.Must(t, err)
	want := map[string][]string{
		"counts": {"equal", "FAIL 100% out"},
		"flags":  {"equal", "FAIL 25% out"},
		"list":   {"reordered", "FAIL 0.333% out"},
		"winner": {"order decides", "order decides"},
		"gaps":   {"order decides", "order decides"},
	}
	for _, trial := range trials {
		outcomes, err := trial.Run(t.Context(), runner.Frames{}, reference, []Subject{{Player: shuffler(false)}, {Player: shuffler(true)}})
		testenv.Must(t, err)
		for _, c := range trial.checks[0] {
			got := []string{outcomes[0].worst[c].verdict(c.buffer.Words), outcomes[1].worst[c].verdict(c.buffer.Words)}
			if !slices.Equal(got, want[c.buffer.Name]) {
				t.Errorf("%s: %s is %q, want %q", trial.Demo.Name, c.buffer.Name, got, want[c.buffer.Name])
			}
		}
		if first := outcomes[0].First; first != nil {
			t.Error(first.Fault())
		}
	}
}

func TestHalvesAreJudgedApart(t *testing.T) {
	integers, reals := check{tolerance: integerTolerance, halves: true}, check{tolerance: halfTolerance, halves: true, halfFloats: true}
	for _, test := range []struct {
		check     check
		want, got uint32
		distance  distance
	}{
		{integers, 0x0005_0005, 0x0006_0003, near},
		{integers, 0x0005_FFFF, 0x0006_0000, far},
		{reals, 0x3C00_8001, 0x3C01_0002, near},
		{reals, 0x7BFE_0000, 0x7BFF_0000, near},
		{reals, 0x7BFF_0000, 0x7C00_0000, far},
		{reals, 0x3C00_3C00, 0x3C00_3C08, far},
		{reals, 0x7E00_3C00, 0xFFFF_3C00, equal},
	} {
		if got := test.check.distance(0, int32(test.want), int32(test.got)); got != test.distance {
			t.Errorf("%#x and %#x: got %d, want %d", test.want, test.got, got, test.distance)
		}
	}
}
