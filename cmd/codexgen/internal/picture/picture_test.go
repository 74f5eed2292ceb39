package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func demoOf(name string, width, height int) *plan.Demo {
	return &plan.Demo{Name: name, Show: &plan.Show{Width: width, Height: height}}
}

// animate returns the frames as a viewer gets them back from a GIF.
func animate(t *testing.T, side int, frames ...[]int32) []*image.Paletted {
	demo := demoOf("lone", side, side)
	album, err := NewAlbum([]*plan.Demo{demo}, len(frames))
	testenv.Must(t, err)
	for _, words := range frames {
		album.Add(demo, words)
	}
	file, err := album.GIF()
	testenv.Must(t, err)
	animation, err := gif.DecodeAll(bytes.NewReader(file))
	testenv.Must(t, err)
	return animation.Image
}

func colourAt(picture image.Image, x, y int) rgb {
	c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
	return rgb{int32(c.R), int32(c.G), int32(c.B)}
}

func TestFewColoursAreKeptExactly(t *testing.T) {
	varied := make([]int32, 16*16)
	for i := range varied {
		varied[i] = int32(i*i*i*i+i) & 0xFFFFFF
	}
	want := [][]int32{varied, slices.Repeat(varied[1:3], 128)}
	frames := animate(t, 16, want...)
	for n := range want {
		for i, word := range want[n] {
			if got := colourAt(frames[n], i%16, i/16).packed(); got != word {
				t.Fatalf("frame %d, pixel %d: got %06x, want %06x", n, i, got, word)
			}
		}
	}
}

// The eye averages a dither, so each patch of one colour must be right on average.
func TestManyColoursAreMixed(t *testing.T) {
	const side, patch = 256, 4
	patchColour := func(x, y int) rgb { return rgb{int32(x / patch * patch), int32(y / patch * patch), 90} }
	words := make([]int32, side*side)
	for i := range words {
		words[i] = patchColour(i%side, i/side).packed()
	}
	frame := animate(t, side, words)[0]
	var seen, single float64 // squared errors of a patch, and of its pixels
	for corner := range side * side / patch / patch {
		var sum rgb
		for i := range patch * patch {
			x, y := corner*patch%side+i%patch, corner*patch/side*patch+i/patch
			miss := patchColour(x, y).minus(colourAt(frame, x, y))
			sum, single = sum.minus(miss), single+float64(miss.dot(miss))/(side*side)
		}
		seen += float64(sum.dot(sum)) / (patch * patch) / (side * side)
	}
	if seen > 16 || seen > single/3 {
		t.Errorf("the mean squared error is %.1f for a patch and %.1f for a pixel", seen, single)
	}
}

func TestSheet(t *testing.T) {
	wide, tall := demoOf(strings.Repeat("wide", 16), 4, 1), demoOf("-", 1, 4)
	album, err := NewAlbum([]*plan.Demo{wide, {Name: "numbers"}, tall}, 1)
	testenv.Must(t, err)
	album.Add(tall, slices.Repeat([]int32{0x0000FF}, 4))
	album.Add(wide, slices.Repeat([]int32{0xFF0000}, 4))
	file, err := album.PNG()
	testenv.Must(t, err)
	page, err := png.Decode(bytes.NewReader(file))
	testenv.Must(t, err)

	covered := map[int32]image.Rectangle{}
	for y := range page.Bounds().Dy() {
		for x := range page.Bounds().Dx() {
			colour := colourAt(page, x, y).packed()
			covered[colour] = covered[colour].Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if red, blue := covered[0xFF0000], covered[0x0000FF]; red != image.Rect(8, 58, 208, 108) || blue != image.Rect(297, 8, 334, 158) {
		t.Errorf("the pictures are at %v and %v", red, blue)
	}
	if label := covered[colourAt(ink, 0, 0).packed()]; label.Empty() || !label.In(image.Rect(8, 158, 208, 184)) {
		t.Errorf("the long label is at %v", label)
	}
}
