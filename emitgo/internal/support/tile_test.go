package support

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
)

func TestAWindowLiesInsideItsBuffer(t *testing.T) {
	buffer := []int32{0, 1, 2, 3, 4, 5, 6}
	for _, c := range []struct {
		first, step int32
		turns       uint
		want        []int32
	}{
		{1, 2, 3, buffer[1:]},
		{5, 0, 9, buffer[5:]},
		{2, 2, 3, nil},
		{-1, 1, 2, nil},
		{4, -1, 2, nil},
		{0, math.MaxInt32, 3, nil},
	} {
		if got := cxWindow(buffer, c.first, c.step, c.turns, 2); !slices.Equal(got, c.want) {
			t.Errorf("%d turns from %d by %d reach %v, want %v", c.turns, c.first, c.step, got, c.want)
		}
	}
}

func TestGoCodeStopsAtItsFirstRestAfterCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tile, rests := &cxTile{worker: cxWorker{ctx: ctx}}, 0
	err := tile.finish(func(tile *cxTile) {
		for tile.rest() >= 0 {
			if rests++; rests == 3 {
				cancel()
			}
		}
	}, 0)
	if rests != 3 || !errors.Is(err, context.Canceled) {
		t.Errorf("it went on after %d rests, and gave %v", rests, err)
	}
}
