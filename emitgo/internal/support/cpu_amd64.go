//go:build !purego

package support

import (
	"os"
	"strings"
)

func cxCPUID(leaf uint32) (eax, ebx, ecx uint32)

func cxXCR0() uint32

// A path needs both the processor's instructions and an operating system that saves its registers.
func init() {
	const (
		avx      = 1<<27 | 1<<28 | 1<<29         // OSXSAVE, AVX and F16C
		avx2     = 1 << 5                        // in leaf 7, like the next
		avx512   = 1<<16 | 1<<17 | 1<<30 | 1<<31 // F, DQ, BW and VL
		savesYMM = 0x06
		savesZMM = 0xe6
	)
	cxPathNames = append(cxPathNames, "avx2", "avx512")
	leaves, _, _ := cxCPUID(0)
	if _, _, features := cxCPUID(1); leaves < 7 || features&avx != avx {
		return
	}
	_, features, _ := cxCPUID(7)
	switch saves, debug := cxXCR0(), os.Getenv("GODEBUG"); {
	case !cxAllowed(debug, "avx", "avx2"):
	case features&avx512 == avx512 && saves&savesZMM == savesZMM && cxAllowed(debug, "avx512f", "avx512dq", "avx512bw", "avx512vl"):
		cxBestPath = cxAVX512
	case features&avx2 != 0 && saves&savesYMM == savesYMM:
		cxBestPath = cxAVX2
	}
	cxPath = cxBestPath
}

// cxAllowed reports whether a value of GODEBUG leaves all of the features on.
// As in the runtime, the last setting of a feature, or of cpu.all, decides.
func cxAllowed(debug string, features ...string) bool {
	for _, feature := range features {
		on := true
		for _, setting := range strings.Split(debug, ",") { //nolint:modernize // SplitSeq needs Go 1.24.
			name, value, _ := strings.Cut(setting, "=")
			if (name == "cpu.all" || name == "cpu."+feature) && (value == "on" || value == "off") {
				on = value == "on"
			}
		}
		if !on {
			return false
		}
	}
	return true
}
