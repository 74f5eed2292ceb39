package support

import (
	"context"
	"math"
)

// cxCover cuts the numbers from lo to hi into boxes, in order. A box has so many values of each digit, from the first on.
func cxCover(lo, hi int, radix [3]int, visit func(first, count [4]int) error) error {
	for lo < hi {
		first, count := [4]int{3: lo}, [4]int{1, 1, 1, 1}
		for i, r := range radix {
			if first[i] = first[3]; first[3] >= r {
				first[i], first[3] = first[3]%r, first[3]/r
			} else {
				first[3] = 0
			}
		}
		digit, size := 0, 1
		for ; digit < len(radix) && first[digit] == 0 && (hi-lo)/size >= radix[digit]; digit++ {
			count[digit], size = radix[digit], size*radix[digit]
		}
		if count[digit] = (hi - lo) / size; digit < len(radix) {
			count[digit] = min(count[digit], radix[digit]-first[digit])
		}
		if err := visit(first, count); err != nil {
			return err
		}
		lo += size * count[digit]
	}
	return nil
}

// A cxBox is the cxJob for some columns of some rows of some planes. Its chunks are runs of units.
type cxBox struct {
	model              *cxTile // holds what the tiles have alike
	code               cxCode
	shared, sharedAt   int
	first, count, unit [3]int
	units              [2]int // across the columns, and down the rows
	tallied            uint32 // a bit for each buffer to which the kernel only adds
	wide               bool   // it adds 8 bytes at a time
	tallies            cxTallies
	sole               uint32
}

func (b cxBox) dispatch(ctx context.Context, work int) error {
	b.units = [2]int{(b.count[0]-1)/b.unit[0] + 1, (b.count[1]-1)/b.unit[1] + 1}
	grain := cxLeastWork/work/(min(b.unit[0], b.count[0])*min(b.unit[1], b.count[1])) + 1
	if across := b.units[0]; !b.code.rowsInside && b.count[0] <= cxMaxTabled && b.count[1] > 1 {
		grain = (grain + across - 1) / across * across // What is done once a row wants whole rows.
	}
	units := b.units[0] * b.units[1] * b.count[2]
	workers := cxWorkers(ctx, units, grain)
	if b.sole = math.MaxUint32; workers > 1 {
		b.tallies = cxCopyTallies(b.model, b.tallied, workers, float64(work)*float64(b.count[0])*float64(b.count[1])*float64(b.count[2]))
		b.sole = b.tallies.copied
	}
	defer b.tallies.merge(b.model.buffers, b.wide)
	return cxDispatchOn(ctx, workers, units, grain, b)
}

func (b cxBox) run(w cxWorker, lo, hi int) error {
	t := cxTiles.Get().(*cxTile)
	defer t.release()
	t.worker, t.workgroup, t.groups, t.threads = w, b.model.workgroup, b.model.groups, b.model.threads
	t.uniforms, t.buffers = append(t.uniforms, b.model.uniforms...), append(t.buffers, b.model.buffers...)
	if t.sole = b.sole; w.seat > 0 {
		b.tallies.copies(w.seat-1, b.model.buffers, func(i int, copied []int32) { t.buffers[i] = copied })
	}
	frame := (b.code.frame/4/cxAlignment + 1) * cxAlignment
	scratch := t.borrow(frame + b.shared + cxSharedPadding)
	if t.frame = &scratch[0]; b.shared > 0 {
		t.buffers[b.sharedAt] = scratch[frame:][:b.shared]
		clear(scratch[frame:])
	}
	if hi-lo == b.units[0]*b.units[1]*b.count[2] {
		return b.tiles(t, b.first, b.count)
	}
	return cxCover(lo, hi, [3]int{b.units[0], b.units[1], b.count[2]}, func(first, count [4]int) error {
		var from, size [3]int
		for axis, unit := range b.unit {
			start := first[axis] * unit
			from[axis], size[axis] = b.first[axis]+start, int(min(int64(count[axis])*int64(unit), int64(b.count[axis]-start)))
		}
		return b.tiles(t, from, size)
	})
}

// tiles runs part of the box, in pieces that its code's tables have room for. Scalar code has no table of rows, and keeps its order.
func (b *cxBox) tiles(t *cxTile, first, count [3]int) error {
	most := count
	if b.code.tabledRows {
		most[1] = min(most[1], cxMaxTabled)
	}
	if b.code.tabledColumns && most[0] > cxMaxTabled {
		if most[0] = cxMaxTabled; b.code.frame == 0 {
			most[1], most[2] = 1, 1
		}
	}
	for plane := 0; plane < count[2]; plane += int(t.planes) {
		for row := 0; row < count[1]; row += int(t.rows) {
			for column := 0; column < count[0]; column += int(t.columns) {
				t.plane, t.row, t.column = int32(first[2]+plane), int32(first[1]+row), int32(first[0]+column)
				t.planes, t.rows, t.columns = int32(min(most[2], count[2]-plane)), int32(min(most[1], count[1]-row)), int32(min(most[0], count[0]-column))
				if err := t.finish(b.code.run, b.shared); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
