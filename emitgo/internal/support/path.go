package support

import (
	"fmt"
	"slices"
)

// The kinds of code that an entry can have, slowest first. Plain code calls one
// function for each definition. The others are optimised whole, and run a tile
// of threads at each call.
const (
	cxPlain = iota
	cxScalar
	cxAVX2
	cxAVX512
)

var (
	cxPathNames = []string{"plain", "scalar"}
	cxBestPath  = cxScalar // that this processor and this build have
	cxPath      = cxScalar // the best that dispatches may use
)

// cxUsePath chooses the code that later dispatches run: go (the best there is),
// avx512, avx2, neon, scalar or plain.
func cxUsePath(name string) error {
	path := slices.Index(cxPathNames[:cxBestPath+1], name)
	if name == "go" {
		path = cxBestPath
	}
	if path < 0 {
		return fmt.Errorf("the %s path is not available here", name)
	}
	cxPath = path
	return nil
}
