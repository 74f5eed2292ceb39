// Package picture turns the shown buffer of a demo into an image file.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/codexgen/codexgen/internal/plan"
)

// Draw returns the picture in words, each of which is an opaque 0xRRGGBB pixel.
func Draw(show *plan.Show, words []int32) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, show.Width, show.Height))
	for i, word := range words[:show.Width*show.Height] {
		picture.SetRGBA(i%show.Width, i/show.Width, color.RGBA{R: uint8(word >> 16), G: uint8(word >> 8), B: uint8(word), A: 0xFF})
	}
	return picture
}

// PNG returns the picture as the contents of a file.
func PNG(picture image.Image) ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}
