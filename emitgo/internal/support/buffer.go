package support

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// A cxBuffer is a buffer argument, with the name that an error calls it by.
type cxBuffer struct {
	name    string
	words   []int32
	inPlace string // the outputs that it may be, with spaces between them; a slice would be allocated
}

// cxCheckBuffers reports a buffer that was left out, unless no thread runs, since
// an empty batch is often a nil slice. It also reports two buffers that share memory,
// unless the entry works in place so: its result could depend on the order of its threads.
func cxCheckBuffers(entry string, runs bool, buffers []cxBuffer) error {
	for i, a := range buffers {
		if a.words == nil && runs {
			return fmt.Errorf("%s: buffer %s is nil", entry, a.name)
		}
		for _, b := range buffers[i+1:] {
			if !cxOverlap(a.words, b.words) || slices.ContainsFunc(buffers, func(out cxBuffer) bool { return a.is(out) && b.is(out) }) {
				continue
			}
			if a.mayBe(b) || b.mayBe(a) {
				return fmt.Errorf("%s: buffers %s and %s overlap: to work in place they must have the same start and length", entry, a.name, b.name)
			}
			if cxSame(a.words, b.words) {
				return fmt.Errorf("%s: buffers %s and %s overlap: the entry cannot work in place on them, so pass a copy", entry, a.name, b.name)
			}
			return fmt.Errorf("%s: buffers %s and %s overlap", entry, a.name, b.name)
		}
	}
	return nil
}

// is reports whether b is out, or is rightly passed in place with it.
func (b cxBuffer) is(out cxBuffer) bool {
	return b.name == out.name || cxSame(b.words, out.words) && b.mayBe(out)
}

func (b cxBuffer) mayBe(out cxBuffer) bool {
	for name, rest := "", b.inPlace; rest != ""; {
		if name, rest, _ = strings.Cut(rest, " "); name == out.name {
			return true
		}
	}
	return false
}

func cxSame(a, b []int32) bool { return len(a) == len(b) && unsafe.SliceData(a) == unsafe.SliceData(b) }

func cxOverlap(a, b []int32) bool {
	return len(a) > 0 && len(b) > 0 &&
		uintptr(unsafe.Pointer(&a[0])) <= uintptr(unsafe.Pointer(&b[len(b)-1])) &&
		uintptr(unsafe.Pointer(&b[0])) <= uintptr(unsafe.Pointer(&a[len(a)-1]))
}

// cxWords returns the memory of numbers as words.
func cxWords[T float32 | int64 | float64](numbers []T) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(T(0))/4))
}

// cxPairs returns the memory of words as numbers of 8 bytes. An odd word at the end is left out.
func cxPairs[T int64 | float64](words []int32) []T {
	if len(words) < 2 {
		return []T{}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), len(words)/2)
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
