package picture

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// The measures of a sheet, in pixels. A cell is a tile, its label, and the gap to the right.
const (
	tileWidth, tileHeight = 200, 150
	gap                   = 8
	labelHeight           = 26
	labelSize             = 13
	labelBaseline         = 16
	cellWidth, cellHeight = tileWidth + gap, tileHeight + labelHeight
)

var (
	paper = image.NewUniform(color.RGBA{R: 0x1C, G: 0x1E, B: 0x24, A: 0xFF})
	ink   = image.NewUniform(color.RGBA{R: 0xE0, G: 0xE2, B: 0xE8, A: 0xFF})
)

// A sheet is a grid of labelled pictures, as nearly square as their number allows.
type sheet struct {
	columns, rows int
	face          font.Face
}

func newSheet(pictures int) (*sheet, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: labelSize, DPI: 72, Hinting: font.HintingFull})
	columns := int(math.Ceil(math.Sqrt(float64(pictures))))
	return &sheet{columns: columns, rows: (pictures + columns - 1) / columns, face: face}, err
}

func (s *sheet) size() image.Point { return image.Pt(gap+s.columns*cellWidth, gap+s.rows*cellHeight) }

func (s *sheet) blank() *image.RGBA {
	page := image.NewRGBA(image.Rectangle{Max: s.size()})
	draw.Draw(page, page.Rect, paper, image.Point{}, draw.Src)
	return page
}

// paste puts a picture and its label in the nth cell of a page.
func (s *sheet) paste(page *image.RGBA, n int, label string, picture *image.RGBA) {
	corner := image.Pt(gap+n%s.columns*cellWidth, gap+n/s.columns*cellHeight)
	draw.BiLinear.Scale(page, fit(picture.Rect.Size()).Add(corner), picture, picture.Rect, draw.Src, nil)

	cell := page.SubImage(image.Rect(0, 0, tileWidth, cellHeight).Add(corner)).(*image.RGBA) // it clips a long label
	pen := font.Drawer{Dst: cell, Src: ink, Face: s.face, Dot: fixed.P(corner.X, corner.Y+tileHeight+labelBaseline)}
	pen.DrawString(label)
}

// fit returns the largest rectangle of a picture's shape in the middle of a tile.
func fit(size image.Point) image.Rectangle {
	width := max(min(tileWidth, size.X*tileHeight/size.Y), 1)
	height := max(min(tileHeight, size.Y*tileWidth/size.X), 1)
	return image.Rect(0, 0, width, height).Add(image.Pt(tileWidth-width, tileHeight-height).Div(2))
}
