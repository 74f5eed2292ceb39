package gen

import (
	"fmt"
	"testing"
)

func juliaArgs(width, height int) Julia_DrawArgs {
	return Julia_DrawArgs{Pixels: make([]int32, width*height), Width: int32(width), Height: int32(height), Frame: 9}
}

func timeJulia(b *testing.B, workers int, args Julia_DrawArgs) {
	b.ReportAllocs()
	ctx := Codexgen_WithWorkers(b.Context(), workers)
	for b.Loop() {
		if err := Julia.Draw(ctx, len(args.Pixels), args); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkSmallDispatch sets a dispatch of 64 threads beside calling its code
// directly, and beside calling the plain function for each thread.
func BenchmarkSmallDispatch(b *testing.B) {
	args := juliaArgs(64, 1)
	b.Run("dispatch", func(b *testing.B) { timeJulia(b, 1, args) })
	b.Run("direct", func(b *testing.B) {
		t := &cxTile{planes: 1, rows: 1, columns: 64, uniforms: []uint32{64, 1, 9}, buffers: [][]int32{args.Pixels}}
		code := julia_drawKernel.scalar
		if vectors, ok := julia_drawKernel.vectors.(cxVectors); ok && cxPath > cxScalar {
			code = vectors.code(cxPath)
		}
		t.frame = &t.borrow(code.frame/4 + 1)[0]
		for b.Loop() {
			code.run(t)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			if err := args.run(cxWorker{ctx: b.Context()}, 0, 64); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkScale draws one view at ten times the threads, on one worker and on two.
func BenchmarkScale(b *testing.B) {
	for _, size := range [][2]int{{640, 480}, {2024, 1518}} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("threads=%d/workers=%d", size[0]*size[1], workers), func(b *testing.B) {
				timeJulia(b, workers, juliaArgs(size[0], size[1]))
			})
		}
	}
}

func TestAllocationDoesNotGrowWithThreads(t *testing.T) {
	ctx := Codexgen_WithWorkers(t.Context(), 1)
	allocations := func(args Julia_DrawArgs) float64 {
		return testing.AllocsPerRun(3, func() {
			if err := Julia.Draw(ctx, len(args.Pixels), args); err != nil {
				t.Fatal(err)
			}
		})
	}
	if small, large := allocations(juliaArgs(100, 100)), allocations(juliaArgs(1500, 200)); large > small {
		t.Errorf("30 times the threads make %v allocations, up from %v", large, small)
	}
}
