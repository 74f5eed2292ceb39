//go:build !purego

package support

func cxCPUID(leaf uint32) (eax, ebx, ecx uint32)

func cxXCR0() uint32

// A path needs both the processor's instructions and an operating system that saves its registers.
func init() {
	const (
		avx      = 1<<27 | 1<<28                 // OSXSAVE and AVX
		avx2     = 1 << 5                        // in leaf 7, like the next
		avx512   = 1<<16 | 1<<17 | 1<<30 | 1<<31 // F, DQ, BW and VL
		savesYMM = 0x06
		savesZMM = 0xe6
	)
	leaves, _, _ := cxCPUID(0)
	if _, _, features := cxCPUID(1); leaves < 7 || features&avx != avx {
		return
	}
	_, features, _ := cxCPUID(7)
	switch saves := cxXCR0(); {
	case features&avx512 == avx512 && saves&savesZMM == savesZMM:
		cxBestPath = cxAVX512
	case features&avx2 != 0 && saves&savesYMM == savesYMM:
		cxBestPath = cxAVX2
	}
	cxPath = cxBestPath
}
