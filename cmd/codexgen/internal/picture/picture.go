// Package picture makes an image file of the frames of demos: a still or an
// animation, of one demo or of several on a contact sheet.
package picture

import (
	"bytes"
	"image"
	"image/png"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
)

// maxPixels limits all the frames of an album together, since they are held in memory: 1 GiB.
const maxPixels = 1 << 28

// An Album holds the frames of one file while they are drawn.
type Album struct {
	demos  []*plan.Demo // those that have a picture
	sheet  *sheet       // nil for a lone demo, which keeps its own size
	frames []*image.RGBA
	added  map[*plan.Demo]int // how many frames of each
}

// NewAlbum returns an album of so many frames, for those of the demos that have a picture.
func NewAlbum(demos []*plan.Demo, frames int) (a *Album, err error) {
	a = &Album{demos: slices.DeleteFunc(slices.Clone(demos), func(demo *plan.Demo) bool { return demo.Show == nil })}
	if len(a.demos) == 0 {
		return nil, diag.Errorf(demos[0].Pos, "demo %s has no picture to draw", demos[0].Name).
			Suggest(`add show = { pixels = "a-buffer", size = [1024, 768] }`)
	}
	size := image.Pt(a.demos[0].Show.Width, a.demos[0].Show.Height)
	if len(a.demos) > 1 {
		if a.sheet, err = newSheet(len(a.demos)); err != nil {
			return nil, err
		}
		size = a.sheet.size()
	}
	if most := maxPixels / (size.X * size.Y); frames > most {
		return nil, diag.Errorf(diag.Pos{}, "a picture of %d by %d may have at most %d frames, not %d", size.X, size.Y, most, frames).
			Suggest("draw fewer frames or fewer demos")
	}
	a.frames, a.added = make([]*image.RGBA, frames), map[*plan.Demo]int{}
	return a, nil
}

// Add paints the next frame of a demo from its shown buffer.
func (a *Album) Add(demo *plan.Demo, words []int32) {
	picture, n := raster.Draw(demo.Show, words), a.added[demo]
	a.added[demo]++
	if a.sheet == nil {
		a.frames[n] = picture
		return
	}
	if a.frames[n] == nil {
		a.frames[n] = a.sheet.blank()
	}
	a.sheet.paste(a.frames[n], slices.Index(a.demos, demo), demo.Name, picture)
}

// PNG returns the last frame as the contents of a file.
func (a *Album) PNG() ([]byte, error) { return PNG(a.frames[len(a.frames)-1]) }

// PNG returns a picture as the contents of a file.
func PNG(picture image.Image) ([]byte, error) {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	err := encoder.Encode(&file, picture)
	return file.Bytes(), err
}
