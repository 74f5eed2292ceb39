package demoplan

import (
	"image"
	"io"

	"github.com/bep/imagemeta"

	"github.com/codexgen/codexgen/internal/plan"
)

// An orientation says how to find each pixel of the upright picture in the stored one:
// exchange x and y, and then count either from the far side.
type orientation struct{ transposed, fromRight, fromBottom bool }

// orientations holds the meaning of each value of EXIF's tag. Any other leaves a picture as it is.
var orientations = map[uint16]orientation{
	2: {false, true, false}, 3: {false, true, true}, 4: {false, false, true},
	5: {true, false, false}, 6: {true, false, true}, 7: {true, true, true}, 8: {true, true, false},
}

// orientationOf returns what a file's EXIF data says.
func orientationOf(file io.ReadSeeker, format imagemeta.ImageFormat) (o orientation) {
	// As in a viewer, damaged EXIF data does not keep a picture from opening.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" && tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := tag.Value.(uint16)
			o = orientations[value]
			return imagemeta.ErrStopWalking
		},
	})
	return o
}

// size returns that of the upright picture.
func (o orientation) size(stored image.Point) image.Point {
	if o.transposed {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// locate returns where a pixel of the upright picture is stored.
func (o orientation) locate(pixel, stored image.Point) image.Point {
	pixel = o.size(pixel)
	if o.fromRight {
		pixel.X = stored.X - 1 - pixel.X
	}
	if o.fromBottom {
		pixel.Y = stored.Y - 1 - pixel.Y
	}
	return pixel
}

// fitSideways checks a demo's size against an image that is stored on its side.
func (c *checker) fitSideways(p photo, show *plan.Show, size *node) {
	stored := p.pixels.Rect.Size()
	upright := p.size(stored)
	fits := func(picture image.Point) bool { return show.Width == picture.X && show.Height <= picture.Y }
	switch {
	case fits(upright):
	case fits(stored):
		p.orientation = orientation{}
		p.buffer.Seed = p.words()
		c.faults.Warnf(size.pos, "%s is left on its side, since this size fits only that; upright it is %d by %d", p.name, upright.X, upright.Y).
			Suggest("write size = [%d, %d], and give the kernels that width", upright.X, upright.Y)
	case show.Buffer == p.buffer || show.Width*show.Height == stored.X*stored.Y:
		c.faults.Errorf(size.pos, "this size does not fit %s, which is %d by %d", p.name, upright.X, upright.Y).
			Suggest("write size = [%d, %d]", upright.X, upright.Y)
	}
}
