//go:build !purego

package support

// Go runs on no arm64 processor that lacks NEON.
func init() {
	cxPathNames = append(cxPathNames, "neon")
	cxBestPath, cxPath = cxNEON, cxNEON
}
