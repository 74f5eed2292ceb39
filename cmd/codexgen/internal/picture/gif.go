package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"slices"
)

// frameDelay is in hundredths of a second. It is the shortest that browsers honour.
const frameDelay = 2

// GIF returns the frames as the contents of a file that loops. They share one
// palette and a fixed dither, so what stands still does not shimmer.
func (a *Album) GIF() ([]byte, error) {
	census := takeCensus(a.frames)
	colours := choosePalette(census)
	mixes := make([]mix, 1<<24)
	for _, sample := range census {
		mixes[sample.packed()] = colours.mix(sample.rgb)
	}

	var table color.Palette
	for _, c := range colours {
		table = append(table, color.RGBA{R: uint8(c[0]), G: uint8(c[1]), B: uint8(c[2]), A: 0xFF})
	}
	animation := &gif.GIF{Delay: slices.Repeat([]int{frameDelay}, len(a.frames))}
	for _, frame := range a.frames {
		dithered, width := image.NewPaletted(frame.Rect, table), frame.Rect.Dx()
		for i := range dithered.Pix {
			dithered.Pix[i] = mixes[pixelAt(frame, i).packed()].at(i%width, i/width)
		}
		animation.Image = append(animation.Image, dithered)
	}
	var file bytes.Buffer
	err := gif.EncodeAll(&file, animation)
	return file.Bytes(), err
}

// A mix stands for a colour by a pattern of two from the palette.
type mix struct {
	near, far uint8
	share     uint8 // how many of 16 pixels are far
}

// bayer orders a square of pixels so that any first few are evenly spread.
var bayer = [4][4]uint8{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}

func (m mix) at(x, y int) uint8 {
	if bayer[y%4][x%4] < m.share {
		return m.far
	}
	return m.near
}

// mix pairs the nearest colour to c with one that lies well on the other side of it.
func (p palette) mix(c rgb) mix {
	near := p.nearest(c)
	miss := c.minus(p[near])
	far := p.nearest(rgb{c[0] + 2*miss[0], c[1] + 2*miss[1], c[2] + 2*miss[2]})
	step := p[far].minus(p[near])
	return mix{near: near, far: far, share: uint8(16 * miss.dot(step) / max(step.dot(step), 1))}
}
