package support

import (
	"encoding/binary"
	"fmt"
	"image"
	"unsafe"
)

// A cxBuffer is a buffer argument, with the name that an error calls it by.
type cxBuffer struct {
	name  string
	words []int32
}

// cxCheckApart reports the first two buffers that share memory. WebGPU refuses
// them too, and a kernel's result would depend on the order of its threads.
func cxCheckApart(entry string, buffers []cxBuffer) error {
	for i, a := range buffers {
		for _, b := range buffers[i+1:] {
			if cxOverlap(a.words, b.words) {
				return fmt.Errorf("%s: buffers %s and %s overlap", entry, a.name, b.name)
			}
		}
	}
	return nil
}

func cxOverlap(a, b []int32) bool {
	return len(a) > 0 && len(b) > 0 &&
		uintptr(unsafe.Pointer(&a[0])) <= uintptr(unsafe.Pointer(&b[len(b)-1])) &&
		uintptr(unsafe.Pointer(&b[0])) <= uintptr(unsafe.Pointer(&a[len(a)-1]))
}

// cxWords returns the memory of floats as words.
func cxWords(floats []float32) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(floats))), len(floats))
}

// cxFloats returns the memory of words as floats.
func cxFloats(words []int32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}

// cxSeed returns a new buffer of the little-endian words in data.
func cxSeed(data []byte) []int32 {
	words := make([]int32, len(data)/4)
	for i := range words {
		words[i] = int32(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return words
}

// cxDrawPixels paints a picture of 0xRRGGBB words, whose bounds start at the
// origin, on the part of dst that it covers.
func cxDrawPixels(dst *image.RGBA, bounds image.Rectangle, words []int32) {
	area := bounds.Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(area.Min.X, y):]
		for x, word := range words[y*bounds.Dx():][area.Min.X:area.Max.X] {
			binary.BigEndian.PutUint32(row[4*x:], uint32(word)<<8|0xFF)
		}
	}
}
