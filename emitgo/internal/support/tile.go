package support

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// The kinds of code that an entry can have, slowest first. Plain code calls one
// function for each definition. The others are optimised whole, and run a tile
// of threads, some columns of some rows, at each call.
const (
	cxPlain = iota
	cxScalar
	cxAVX2
	cxAVX512
)

var (
	cxBestPath = cxScalar // that this processor and this build have
	cxPath     = cxScalar // the best that dispatches may use
)

// cxUsePath chooses the code that later dispatches run: go (the best there is),
// avx512, avx2, scalar or plain.
func cxUsePath(name string) error {
	path := slices.Index([]string{"plain", "scalar", "avx2", "avx512"}[:cxBestPath+1], name)
	if name == "go" {
		path = cxBestPath
	}
	if path < 0 {
		return fmt.Errorf("the %s path is not available here", name)
	}
	cxPath = path
	return nil
}

const (
	cxMaxColumns = 1024    // in a tile of several rows; a kernel's tables have room for as many
	cxGridWords  = 9       // before the uniforms: the workgroup, the groups and the threads, by axis
	cxVector     = 32      // the most threads that any path runs side by side
	cxLeastWork  = 1 << 16 // operations that are worth sharing out
	cxMostWork   = 1 << 24 // in a tile, since assembly cannot be preempted
)

// cxCode runs a tile, given as its first row, its rows, its first column and its columns.
type cxCode func(tile [4]int32, words []uint32, buffers [][]int32)

// cxPaths holds the code that an entry has for each path.
type cxPaths [cxAVX512 + 1]cxCode

// A cxKernel is the optimised code of an entry.
type cxKernel struct {
	paths  cxPaths
	work   int  // roughly, the operations of one thread
	groups bool // a row is a workgroup
}

// cxLine is the grid of an entry whose threads know only their number.
func cxLine(threads int) cxGrid { return cxGrid{[3]int{threads, 1, 1}, [3]int{1, 1, 1}, 0} }

// cxBit is a Boolean uniform as a word.
func cxBit(b bool) uint32 { return cxSelect[uint32](b, 1, 0) }

// dispatch runs the threads of g in rows of the given width, or in one row if that is 0.
func (k *cxKernel) dispatch(ctx context.Context, g cxGrid, width int, buffers [][]int32, uniforms ...uint32) error {
	t := cxTiles{width: width, buffers: buffers, words: make([]uint32, cxGridWords, cxGridWords+len(uniforms))}
	for axis := range 3 {
		t.words[axis], t.words[3+axis], t.words[6+axis] = uint32(g.workgroup[axis]), uint32(g.groups(axis)), uint32(g.threads[axis])
	}
	t.words = append(t.words, uniforms...)
	for i, b := range buffers {
		buffers[i] = b[:min(len(b), math.MaxInt32)]
	}
	path := max(cxPath, cxScalar)
	for k.paths[path] == nil {
		path--
	}
	t.code, t.inOrder, t.most = k.paths[path], path == cxScalar, (cxMostWork/k.work/cxVector+1)*cxVector

	grain := (cxLeastWork/k.work/cxVector + 1) * cxVector
	switch {
	case k.groups:
		t.width = g.workgroup[0] * g.workgroup[1] * g.workgroup[2]
		return cxDispatch(ctx, g.groups(0)*g.groups(1)*g.groups(2), grain/t.width+1, cxRows(t))
	case 0 < width && width <= cxMaxColumns:
		grain = (grain/width + 1) * width
	}
	return cxDispatch(ctx, g.threads[0], grain, t)
}

// cxTiles is the cxJob that covers each chunk of threads with tiles.
type cxTiles struct {
	code    cxCode
	words   []uint32
	buffers [][]int32
	width   int
	most    int  // threads in a tile
	inOrder bool // threads must run in order
}

func (t cxTiles) run(w cxWorker, lo, hi int) error {
	for t.width == 0 && lo < hi {
		columns := min(hi-lo, t.most)
		if err := t.tile(&w, 0, 1, lo, columns); err != nil {
			return err
		}
		lo += columns
	}
	for lo < hi {
		row, column := lo/t.width, lo%t.width
		rows, columns := 1, min(t.width-column, hi-lo)
		if columns == t.width && (t.width <= cxMaxColumns || !t.inOrder) {
			rows = min((hi-lo)/t.width, t.most/min(t.width, cxMaxColumns)+1)
		}
		for done := 0; done < columns; done += min(columns-done, cxMaxColumns) {
			if err := t.tile(&w, row, rows, column+done, min(columns-done, cxMaxColumns)); err != nil {
				return err
			}
		}
		lo += rows * columns
	}
	return nil
}

// tile runs one tile, and pauses.
func (t cxTiles) tile(w *cxWorker, row, rows, column, columns int) error {
	t.code([4]int32{int32(row), int32(rows), int32(column), int32(columns)}, t.words, t.buffers)
	return w.pause()
}

// cxRows is the cxJob whose chunks are whole rows.
type cxRows cxTiles

func (t cxRows) run(w cxWorker, lo, hi int) error {
	for lo < hi {
		rows := min(hi-lo, t.most/t.width+1)
		if err := cxTiles(t).tile(&w, lo, rows, 0, t.width); err != nil {
			return err
		}
		lo += rows
	}
	return nil
}
