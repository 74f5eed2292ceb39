package support

import (
	"slices"
	"sync"
	"testing"
)

// tileOrder dispatches a kernel that only notes its threads, and returns them in the order run.
func tileOrder(t *testing.T, workers int, g cxGrid, width int, groups bool) (order []int) {
	t.Helper()
	var lock sync.Mutex
	k := cxKernel{work: 4000, groups: groups}
	k.paths[cxScalar] = func(tile [4]int32, words []uint32, _ [][]int32) {
		lock.Lock()
		defer lock.Unlock()
		if tile[1] < 1 || tile[3] < 1 || width > 0 && tile[3] > cxMaxColumns || words[9] != 1 {
			t.Errorf("tile %v, with words %v", tile, words)
		}
		for row := range int(tile[1]) {
			for column := range int(tile[3]) {
				order = append(order, (int(tile[0])+row)*width+int(tile[2])+column)
			}
		}
	}
	if err := k.dispatch(withWorkers(t, workers), g, width, nil, cxBit(true)); err != nil {
		t.Fatal(err)
	}
	return order
}

func TestTilesCoverEachThreadOnce(t *testing.T) {
	defer func(path int) { cxPath = path }(cxPath)
	cxPath = cxScalar
	for _, workers := range []int{1, 3} {
		for _, width := range []int{0, 1, 33, 1024, 2500} {
			for _, threads := range []int{0, 1, 1000, 30_011} {
				order := tileOrder(t, workers, cxLine(threads), width, false)
				if workers > 1 {
					slices.Sort(order)
				}
				if len(order) != threads || !slices.IsSorted(order) || len(slices.Compact(order)) != threads || threads > 0 && order[threads-1] != threads-1 {
					t.Errorf("%d workers, width %d: %d threads did not each run once, in order", workers, width, threads)
				}
			}
		}
	}
}

func TestRowsAreWholeWorkgroups(t *testing.T) {
	order := tileOrder(t, 2, cxGrid{[3]int{100, 9, 1}, [3]int{16, 4, 1}, 0}, 64, true)
	if slices.Sort(order); len(slices.Compact(order)) != 7*3*64 {
		t.Errorf("%d threads ran, want those of 7 by 3 workgroups", len(order))
	}
}
