package pngine

import "github.com/codexgen/codexgen/internal/diag"

// What pngine can hold.
const (
	maxPasses     = 32
	maxSteps      = 2048      // in a frame
	maxData       = 512 << 10 // bytes in the data section of its browser player
	maxWorkgroups = 65535     // on one axis
)

// The data section holds a blob for each shader and seed, and for the descriptor of each pipeline,
// layout, group and pass. These are their sizes in bytes, or for JSON and a pass a little more.
const (
	sectionBytes  = 2  // the count of blobs
	blobBytes     = 8  // the offset and length of each
	constantBytes = 8  // by which a shader grows, at most, when an override becomes a const
	computeBytes  = 6  // a compute pipeline, and then the name of its entry point
	groupBytes    = 8  // a group
	bindingBytes  = 12 // each of its entries
	renderBytes   = 512
	layoutBytes   = 32 // either kind
	slotBytes     = 72 // each entry of a group's layout
	passBytes     = 64
)

// hold takes room for a blob.
func (p *program) hold(bytes int) { p.data += blobBytes + bytes }

// checkRoom refuses a finished program that does not fit.
func (p *program) checkRoom() {
	switch pos := p.demo.Pos; {
	case p.passes > maxPasses:
		p.refuse(diag.Errorf(pos, "it needs %d different passes, counting those for seeds, uniforms, swaps and drawing, and pngine allows %d", p.passes, maxPasses).
			Suggest("join some passes, or give them the same arguments: a repeated pass counts once"))
	case len(p.perform) > maxSteps:
		p.refuse(diag.Errorf(pos, "a frame takes %d steps, and pngine allows %d", len(p.perform), maxSteps).
			Suggest("spread the passes over several frames"))
	case p.data > maxData:
		p.refuse(diag.Errorf(pos, "its shaders, seeds and descriptors take %d KiB, and pngine's player has room for %d", kibibytes(p.data), maxData>>10).
			Suggest("use a smaller seed, or fewer different entries and thread counts"))
	}
}

func kibibytes(bytes int) int { return (bytes + 1023) >> 10 }
