// Package picture turns the shown buffer of a demo into an image file.
package picture

import (
	"bytes"
	"image"
	"image/png"
)

// PNG returns the picture as the contents of a file.
func PNG(picture image.Image) ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}
