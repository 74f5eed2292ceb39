//go:build !purego

package support

const cxNEON = cxScalar + 1 // A build has the paths of one processor only.

// Go runs on no arm64 processor that lacks NEON.
func init() {
	cxPathNames = append(cxPathNames, "neon")
	cxBestPath, cxPath = cxNEON, cxNEON
}
