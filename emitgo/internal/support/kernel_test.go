package support

import (
	"slices"
	"sync"
	"testing"

	"github.com/codexgen/codexgen/emitgo/internal/cpu/tile"
	"github.com/codexgen/codexgen/internal/ir"
)

// Generated code cannot import the compiler, which trusts it to keep these.
func TestLimitsAreTheCompilers(t *testing.T) {
	got := [...]int{cxMaxTabled, cxSharedPadding, 4 * cxAlignment, cxMaxWorkgroup, cxMaxShared}
	if want := [...]int{tile.MaxTabled, tile.SharedPadding, tile.Alignment, ir.MaxWorkgroup, ir.MaxSharedWords}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// threadsRun dispatches a kernel that only notes its threads, and returns their numbers in the order run.
func threadsRun(t *testing.T, workers int, g cxGrid, shape cxShape, code cxCode, cooperative bool) (order []int) {
	t.Helper()
	defer func(path int) { cxPath = path }(cxPath)
	cxPath = cxScalar
	var lock sync.Mutex
	code.run = func(tile *cxTile) {
		lock.Lock()
		defer lock.Unlock()
		if min(tile.planes, tile.rows, tile.columns) < 1 || tile.uniforms[0] != 1 ||
			code.tabledColumns && tile.columns > cxMaxTabled || code.tabledRows && tile.rows > cxMaxTabled {
			t.Errorf("a tile of %d planes, %d rows and %d columns, with uniforms %v", tile.planes, tile.rows, tile.columns, tile.uniforms)
		}
		for plane := tile.plane; plane < tile.plane+tile.planes; plane++ {
			for row := tile.row; row < tile.row+tile.rows; row++ {
				for column := tile.column; column < tile.column+tile.columns; column++ {
					order = append(order, int(((plane/shape.middle*shape.rows+row)*shape.middle+plane%shape.middle)*shape.columns+column))
				}
			}
		}
	}
	k := cxKernel{shape: func(*cxTile) cxShape { return shape }, scalar: code, work: 4000, cooperative: cooperative}
	if err := k.dispatch(withWorkers(t, workers), g, nil, cxBit(true)); err != nil {
		t.Fatal(err)
	}
	return order
}

func TestTilesCoverEachThreadOnce(t *testing.T) {
	codes := []cxCode{{}, {tabledColumns: true}, {frame: 64, tabledColumns: true, tabledRows: true}, {frame: 64, rowsInside: true, tabledRows: true}}
	for _, workers := range []int{1, 3} {
		for _, radix := range [][3]int32{{0, 1, 0}, {1, 1, 0}, {33, 1, 0}, {1024, 1, 0}, {2500, 1, 0}, {40, 1, 7}, {1100, 1, 3}, {40, 8, 0}, {5, 3, 300}} {
			for _, threads := range []int{1, 1000, 30_011} {
				for _, code := range codes {
					order := threadsRun(t, workers, cxLine(threads), cxShape{true, int32(threads), radix[0], radix[1], radix[2]}, code, false)
					if inOrder := workers == 1 && radix[1] == 1 && code.frame == 0; !inOrder {
						slices.Sort(order)
					}
					if len(order) != threads || !slices.IsSorted(order) || len(slices.Compact(order)) != threads || order[threads-1] != threads-1 {
						t.Errorf("%d workers, radices %v, %+v: %d threads did not each run once, in order", workers, radix, code, threads)
					}
				}
			}
		}
	}
}

func TestPlanesAreWholeWorkgroups(t *testing.T) {
	order := threadsRun(t, 2, cxGrid{[3]int{100, 9, 1}, [3]int{16, 4, 1}, 0}, cxShape{true, 0, 16, 1, 4}, cxCode{}, true)
	if slices.Sort(order); len(slices.Compact(order)) != 7*3*64 {
		t.Errorf("%d threads ran, want those of 7 by 3 workgroups", len(order))
	}
}
