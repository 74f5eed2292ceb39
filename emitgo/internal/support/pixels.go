package support

import (
	"encoding/binary"
	"image"
	"math/bits"
	"unsafe"
)

// A Codexgen_Packing is how a chapter holds a colour in a word.
type Codexgen_Packing uint8 //nolint:revive // No chapter can have a name with an underscore.

// The packings.
//
//nolint:revive // No chapter can have a name with an underscore.
const (
	// Codexgen_ABGR is 0xAABBGGRR. That is how an image holds it, so it costs nothing.
	Codexgen_ABGR Codexgen_Packing = iota

	// Codexgen_RGB is 0xRRGGBB, as in a demo. Its top byte is ignored, and it is painted opaque.
	Codexgen_RGB
)

// Codexgen_Pixels returns a word for each pixel of img, in rows, for a kernel to read. With [Codexgen_ABGR]
// they are the image's own memory where that can be, and it cannot be for a sub-image narrower than its parent.
func Codexgen_Pixels(img *image.RGBA, packing Codexgen_Packing) []int32 { //nolint:revive // No chapter can have a name with an underscore.
	if words := cxImageWords(img); words != nil && packing == Codexgen_ABGR {
		return words
	}
	words := make([]int32, cxArea(img))
	cxReadImage(words, img, packing)
	return words
}

// Codexgen_Paint calls paint with a word for each pixel of img, in rows, and returns its error. What paint leaves
// in the words is then in the image. They are its own memory where that can be, so paint must not keep them, nor use img.
func Codexgen_Paint(img *image.RGBA, packing Codexgen_Packing, paint func(pixels []int32) error) error { //nolint:revive // No chapter can have a name with an underscore.
	words := cxImageWords(img)
	if words == nil {
		words = make([]int32, cxArea(img))
	} else if packing == Codexgen_ABGR {
		return paint(words)
	}
	cxReadImage(words, img, packing)
	defer cxWriteImage(img, words, packing)
	return paint(words)
}

func cxArea(img *image.RGBA) int { return max(img.Rect.Dx(), 0) * max(img.Rect.Dy(), 0) }

// cxImageWords returns the memory of img as words, or nil if it is not an array of little-endian ones.
func cxImageWords(img *image.RGBA) []int32 {
	area := cxArea(img)
	if area == 0 || img.Stride != 4*img.Rect.Dx() && img.Rect.Dy() > 1 || binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil
	}
	_ = img.Pix[4*area-1]
	start := unsafe.Pointer(&img.Pix[0])
	if uintptr(start)%4 != 0 {
		return nil
	}
	return unsafe.Slice((*int32)(start), area)
}

// cxReadImage fills words from img, whose own memory they may be.
func cxReadImage(words []int32, img *image.RGBA, packing Codexgen_Packing) {
	for y, width := 0, img.Rect.Dx(); len(words) > 0; y, words = y+1, words[width:] {
		row := img.Pix[y*img.Stride:][:4*width]
		for x := range words[:width] {
			word := binary.LittleEndian.Uint32(row[4*x:])
			if packing == Codexgen_RGB {
				word = bits.ReverseBytes32(word) >> 8
			}
			words[x] = int32(word)
		}
	}
}

// cxWriteImage is the reverse of cxReadImage.
func cxWriteImage(img *image.RGBA, words []int32, packing Codexgen_Packing) {
	for y, width := 0, img.Rect.Dx(); len(words) > 0; y, words = y+1, words[width:] {
		row := img.Pix[y*img.Stride:][:4*width]
		for x, word := range words[:width] {
			if packing == Codexgen_RGB {
				word = int32(bits.ReverseBytes32(uint32(word)<<8 | 0xFF))
			}
			binary.LittleEndian.PutUint32(row[4*x:], uint32(word))
		}
	}
}
