package raster

import (
	"encoding/binary"
	"image"
)

// cxDrawPixels paints a picture of 0xRRGGBB words, whose bounds start at the
// origin, on the part of dst that it covers.
func cxDrawPixels(dst *image.RGBA, bounds image.Rectangle, words []int32) {
	area := bounds.Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(area.Min.X, y):]
		for x, word := range words[y*bounds.Dx():][area.Min.X:area.Max.X] {
			cxPutPixel(row[4*x:], word)
		}
	}
}

func cxPutPixel(pixel []byte, colour int32) {
	binary.BigEndian.PutUint32(pixel, uint32(colour)<<8|0xFF)
}

const cxSpriteWords = 4

// cxDrawSprites is like cxDrawPixels, for words that are sprites. Their light
// adds up and saturates, so their order does not matter.
func cxDrawSprites(dst *image.RGBA, bounds image.Rectangle, words []int32, background int32) {
	area := bounds.Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			cxPutPixel(dst.Pix[dst.PixOffset(x, y):], background)
		}
	}
	for w := words; len(w) >= cxSpriteWords; w = w[cxSpriteWords:] {
		s := cxSprite{x: int64(w[0]), y: int64(w[1]), radius: int64(w[2] & 0xFFFF), glow: w[2]&0x10000 != 0, colour: int64(w[3])}
		s.draw(dst, area)
	}
}

// A cxSprite has its lengths in sixteenths of a pixel, and in 64 bits so that no words can overflow them.
type cxSprite struct {
	x, y, radius int64
	glow         bool
	colour       int64
}

func (s *cxSprite) draw(dst *image.RGBA, area image.Rectangle) {
	area = area.Intersect(image.Rect(
		cxFirstPixel(s.x-s.radius), cxFirstPixel(s.y-s.radius),
		cxFirstPixel(s.x+s.radius), cxFirstPixel(s.y+s.radius),
	))
	red, green, blue := s.colour>>16&0xFF, s.colour>>8&0xFF, s.colour&0xFF
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := dst.Pix[dst.PixOffset(area.Min.X, y):]
		for i := range area.Dx() {
			pixel, weight := (*[3]byte)(row[4*i:]), s.weight(area.Min.X+i, y)
			pixel[0] = cxBrighten(pixel[0], red*weight)
			pixel[1] = cxBrighten(pixel[1], green*weight)
			pixel[2] = cxBrighten(pixel[2], blue*weight)
		}
	}
}

// cxBrighten adds light, of which 1<<24 is one level.
func cxBrighten(level byte, light int64) byte {
	return byte(min(int64(level)+(light+1<<23)>>24, 0xFF))
}

// cxFirstPixel returns the first pixel whose centre is at or after an edge.
func cxFirstPixel(edge int64) int { return int((edge + 7) >> 4) }

// weight returns how much of the colour a pixel in the sprite's square gets, out of 1<<24.
func (s *cxSprite) weight(x, y int) int64 {
	if !s.glow {
		return 1 << 24
	}
	dx, dy, reach := int64(x)*16+8-s.x, int64(y)*16+8-s.y, s.radius*s.radius
	inside := max(reach-dx*dx-dy*dy, 0) << 12 / reach
	return inside * inside
}
