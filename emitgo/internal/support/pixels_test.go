package support

import (
	"errors"
	"image"
	"image/color"
	"slices"
	"testing"
	"unsafe"
)

// chequer returns an image of 5 by 4 pixels that all differ, and whose memory starts at an offset from a word.
func chequer(offset int) *image.RGBA {
	img := &image.RGBA{Pix: make([]byte, 80+offset)[offset:], Stride: 20, Rect: image.Rect(-1, 2, 4, 6)}
	for i := range img.Pix {
		img.Pix[i] = byte(i)
	}
	return img
}

func packed(c color.RGBA, packing Codexgen_Packing) int32 {
	if packing == Codexgen_RGB {
		return int32(c.R)<<16 | int32(c.G)<<8 | int32(c.B)
	}
	return int32(c.A)<<24 | int32(c.B)<<16 | int32(c.G)<<8 | int32(c.R)
}

func TestPixelsGoBothWays(t *testing.T) {
	for name, c := range map[string]struct {
		offset int
		area   image.Rectangle
		shared bool
	}{
		"whole":       {0, image.Rect(-1, 2, 4, 6), true},
		"band":        {0, image.Rect(-1, 3, 4, 5), true},
		"part of row": {0, image.Rect(0, 5, 2, 6), true},
		"narrow":      {0, image.Rect(0, 3, 3, 6), false},
		"unaligned":   {1, image.Rect(-1, 2, 4, 6), false},
		"empty":       {0, image.Rect(9, 9, 10, 10), false},
	} {
		for _, packing := range []Codexgen_Packing{Codexgen_ABGR, Codexgen_RGB} {
			parent, want := chequer(c.offset), chequer(0)
			img := parent.SubImage(c.area).(*image.RGBA)
			isOwn := func(words []int32) bool {
				return len(words) > 0 && unsafe.Pointer(&words[0]) == unsafe.Pointer(&img.Pix[0])
			}
			given, painted := []int32{}, []int32{}
			for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
				for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
					colour := color.RGBA{200, byte(100 + x), byte(y), 0xFF}
					given, painted = append(given, packed(img.RGBAAt(x, y), packing)), append(painted, packed(colour, packing))
					want.SetRGBA(x, y, colour)
				}
			}

			words := Codexgen_Pixels(img, packing)
			if words == nil || !slices.Equal(words, given) || isOwn(words) != (c.shared && packing == Codexgen_ABGR) {
				t.Errorf("%s, packing %d: read %x, its own memory %v; want %x", name, packing, words, isOwn(words), given)
			}
			failure := errors.New("the rest was not painted")
			err := Codexgen_Paint(img, packing, func(pixels []int32) error {
				if pixels == nil || !slices.Equal(pixels, given) || isOwn(pixels) != c.shared || cap(pixels) != len(given) {
					t.Errorf("%s, packing %d: lent %x, its own memory %v; want %x", name, packing, pixels, isOwn(pixels), given)
				}
				copy(pixels, painted)
				return failure
			})
			if !errors.Is(err, failure) || !slices.Equal(parent.Pix, want.Pix) {
				t.Errorf("%s, packing %d: painted %x with error %v; want %x", name, packing, parent.Pix, err, want.Pix)
			}
		}
	}
}
