package raster

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codexgen/codexgen/internal/plan"
)

const glow = 1 << 16

func TestSprites(t *testing.T) {
	for _, c := range []struct {
		name  string
		words []int32
		want  string // the red of 4 by 2 pixels, over a background of 01
	}{
		{"square", []int32{32, 16, 16, 0x100000}, "01 11 11 01/01 11 11 01"},
		{"edges on centres", []int32{16, 16, 8, 0x100000}, "11 01 01 01/01 01 01 01"},
		{"partly outside", []int32{-16, 40, 32, 0x100000}, "11 01 01 01/11 01 01 01"},
		{"saturation", []int32{8, 8, 8, 0x900000, 16, 8, 12, 0x900000}, "ff 91 01 01/01 01 01 01"},
		{"glow", []int32{8, 8, glow | 32, 0x800000}, "81 49 01 01/49 21 01 01"},
		{"no radius", []int32{8, 8, 0, -1, 8, 8, glow, -1}, "01 01 01 01/01 01 01 01"},
		{"far away", []int32{math.MaxInt32, 8, -1, -1, 8, math.MinInt32, -1, -1}, "01 01 01 01/01 01 01 01"},
		{"spare bits", []int32{8, 8, 0x7FFE0008, 0x7F100000}, "11 01 01 01/01 01 01 01"},
	} {
		picture := Draw(&plan.Show{Sprites: true, Width: 4, Height: 2, Background: 0x010203}, c.words)
		var rows []string
		for row := range slices.Chunk(picture.Pix, picture.Stride) {
			rows = append(rows, fmt.Sprintf("% x", []byte{row[0], row[4], row[8], row[12]}))
		}
		if got := strings.Join(rows, "/"); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestPixels(t *testing.T) {
	picture := Draw(&plan.Show{Width: 1, Height: 2}, []int32{0x09010203, 0x040506, -1})
	if want := []byte{1, 2, 3, 255, 4, 5, 6, 255}; !bytes.Equal(picture.Pix, want) {
		t.Errorf("got %v, want %v", picture.Pix, want)
	}
}

// Whatever the words, drawing on part of an image gives that part of the whole picture.
func TestAnyWordsOnAnyPart(t *testing.T) {
	const side = 8
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.Int32(), side*side, side*side).Draw(t, "words")
		show := &plan.Show{Sprites: rapid.Bool().Draw(t, "sprites"), Width: side, Height: side}
		corner := image.Pt(rapid.IntRange(-side, side).Draw(t, "x"), rapid.IntRange(-side, side).Draw(t, "y"))
		whole := Draw(show, words)
		part, want := image.NewRGBA(whole.Rect.Add(corner)), image.NewRGBA(whole.Rect.Add(corner))
		if show.Sprites {
			cxDrawSprites(part, whole.Rect, words, 0)
		} else {
			cxDrawPixels(part, whole.Rect, words)
		}
		for i := range side * side {
			want.Set(i%side, i/side, whole.At(i%side, i/side))
		}
		if !bytes.Equal(part.Pix, want.Pix) {
			t.Errorf("got %x, want %x", part.Pix, want.Pix)
		}
	})
}

func BenchmarkGlows(b *testing.B) {
	show, words := &plan.Show{Sprites: true, Width: 64, Height: 64}, slices.Repeat([]int32{512, 512, glow | 256, 0x030201}, 1000)
	for b.Loop() {
		Draw(show, words)
	}
}
