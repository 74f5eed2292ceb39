// Package plan describes demos once package demoplan has read them and checked
// them against the entries. Back ends and runners take it as true.
package plan

import (
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// A Plan is a list of demos, in the order written.
type Plan struct {
	Demos     []*Demo
	SeedPaths []string // the files and images that it reads, for the demos that are left out too
	Warnings  diag.List
}

// A Demo is a set of buffers and the passes that make a frame of them.
type Demo struct {
	Name    string
	Pos     diag.Pos
	Buffers []*Buffer
	Passes  []*Pass
	Swaps   [][2]*Buffer // exchanged between frames
	Show    *Show        // nil if the demo has no picture
	First   int32        // the frame uniform at frame 0
	Period  int32        // after how many frames it starts again; 0 for never

	ExplicitLayout bool // its pngine program spells out the layout of each pipeline
}

// FrameUniform returns what a "frame" argument holds at the given frame.
func (d *Demo) FrameUniform(frame int) int32 {
	if d.Period > 0 {
		frame %= int(d.Period)
	}
	return d.First + int32(frame)
}

// A Buffer is an array of 32-bit words that lasts from frame to frame.
type Buffer struct {
	Name  string
	Pos   diag.Pos
	Words int
	Seed  []int32 // all its words at the start, or nil for zeros

	SeedPath  string     // the file or image that Seed was read from
	Tolerance *Tolerance // nil if the plan sets none
}

// A Tolerance is how far a GPU may be from Go in a buffer that depends on a Real.
// A word is close enough if it meets either of Levels and Within.
type Tolerance struct {
	Levels   int      // in each byte
	Within   float64  // as a number; for a Real larger than 1, as a share of it
	Outliers *float64 // the share of the words that need not be close; nil if the plan does not say
}

// MaxPassBuffers is how many buffers every WebGPU device lets a pass have.
const MaxPassBuffers = 8

// A Pass is one dispatch of an entry.
type Pass struct {
	Pos       diag.Pos
	Entry     *ir.Entry
	Threads   [3]int    // 1 on an axis that is not used
	Workgroup [3]int    // likewise; the entry's own unless the plan sets another
	Shared    int       // the words of shared memory that the plan states, or 0
	Once      bool      // it runs before the first frame only
	Buffers   []*Buffer // one for each of Entry.Buffers, all different
	Uniforms  []Uniform // one for each of Entry.Uniforms
}

// SharedWords returns the size of the pass's shared memory, or 0 if it has none.
func (p *Pass) SharedWords() int { return p.Entry.SharedSize(p.Shared) }

// A Uniform is the argument for one uniform.
type Uniform struct {
	Frame bool     // it is the demo's frame uniform
	Value ir.Value // otherwise its value, in the uniform's type
}

// A Show says how a buffer becomes a picture.
type Show struct {
	Buffer        *Buffer
	Sprites       bool // it holds sprites, not a word for each pixel
	Width, Height int
	Background    int32 // 0xRRGGBB, to which sprites add
}
