package demoplan

import "math"

// What every WebGPU device grants unless asked for more. A plan keeps within
// these on every back end, so that a demo which runs in Go also runs in a page.
const (
	maxBufferWords      = 128 << 20 / 4
	maxWorkgroupThreads = 256
	maxWorkgroupDepth   = 64    // threads on the z axis
	maxAxisWorkgroups   = 65535 // on one axis of a dispatch
	maxPictureSide      = 8192
)

// Our own limits.
const (
	maxPlanBytes = 1 << 20
	maxPlanItems = 20_000        // keys, tables and lists, which the TOML library compares in pairs
	maxPlanWords = 2 << 30 / 4   // in all its buffers, whose seeds are in memory together
	maxThreads   = math.MaxInt32 // a thread's number is an Integer
)
