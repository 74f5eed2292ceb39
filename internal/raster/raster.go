// Package raster paints the shown buffer of a demo. Generated packages carry a
// copy of draw.go, so they and the command make the same picture, bit for bit.
package raster

import (
	_ "embed"
	"image"

	"github.com/codexgen/codexgen/internal/plan"
)

// Source is the text of draw.go, which keeps to the rules of emitgo's support code.
//
//go:embed draw.go
var Source string

// SpriteWords is the size of one sprite.
const SpriteWords = cxSpriteWords

// Draw returns the picture in words, which are those of the shown buffer.
func Draw(show *plan.Show, words []int32) *image.RGBA {
	dst := image.NewRGBA(image.Rect(0, 0, show.Width, show.Height))
	if show.Sprites {
		cxDrawSprites(dst, dst.Rect, words, show.Background)
	} else {
		cxDrawPixels(dst, dst.Rect, words)
	}
	return dst
}
