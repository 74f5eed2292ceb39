package demoplan_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/internal/diag"
)

// saved returns the file of an image, as a PNG or else as a JPEG.
func saved(t *testing.T, format string, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	var err error
	if format == "png" {
		err = png.Encode(&file, picture)
	} else {
		err = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 100})
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestImage(t *testing.T) {
	two := image.Rect(0, 0, 2, 1)
	translucent := saved(t, "png", &image.NRGBA{Rect: two, Stride: 8, Pix: []byte{1, 2, 3, 255, 255, 0, 255, 0x80}})
	indexed := saved(t, "png", &image.Paletted{Rect: two, Stride: 2, Pix: []byte{1, 0}, Palette: color.Palette{color.White, color.Black}})
	deep := saved(t, "png", &image.Gray16{Rect: two, Stride: 4, Pix: []byte{0x12, 0x12, 0xAB, 0xAB}})
	photo := saved(t, "jpeg", &image.Gray{Rect: two, Stride: 2, Pix: []byte{0x40, 0x40}})
	vast := bytes.Clone(photo)
	binary.BigEndian.PutUint32(vast[bytes.Index(vast, []byte{0xFF, 0xC0})+5:], 4000<<16|5000) // its height and width

	program := kit(t)
	for _, c := range []struct {
		file       []byte
		keys, want string
	}{
		{translucent, "", "[10203 800080]"},
		{translucent, ", channels = true, words = 6", "[1 2 3 80 0 80]"},
		{indexed, "", "[0 ffffff]"},
		{deep, "", "[121212 ababab]"},
		{photo, "", "[404040 404040]"},
		{photo, ", words = 3", "plan.toml:3:38: map is 2 by 1, which takes 2 words"},
		{vast, ", channels = true", "the image is 5000 by 4000, and a buffer has room for 11184810 pixels"},
		{deep[:50], "", "plan.toml:3:23: cannot read the words of a"},
	} {
		text := "[[demo]]\nname = 'd'\nbuffers.a = { image = 'map'" + c.keys + " }\npass = [{ entry = 'Kit.tile', threads = 1, args.out = 'a' }]"
		loaded, err := demoplan.Load("plan.toml", program, demoplan.Options{FS: fstest.MapFS{"plan.toml": {Data: []byte(text)}, "map": {Data: c.file}}})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%x", loaded.Demos[0].Buffers[0].Seed)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// oriented returns a file of three grey blocks by two, numbered in reading order, with an EXIF orientation.
func oriented(t *testing.T, format string, orientation byte) []byte {
	picture := image.NewGray(image.Rect(0, 0, 3*block, 2*block))
	for i := range picture.Pix {
		picture.Pix[i] = byte(0x11 * (1 + i%picture.Stride/block + i/picture.Stride/block*3))
	}
	file := saved(t, format, picture)
	exif := "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00"
	if format == "png" {
		const afterHeader = 33
		chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(exif))), "eXIf"+exif...)
		return slices.Insert(file, afterHeader, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...)
	}
	segment := func(text string) string { return "\xFF\xE1\x00" + string(byte(len(text)+2)) + text }
	return slices.Insert(file, 2, []byte(segment("http://ns.adobe.com/xap/1.0/\x00<x/>")+segment("Exif\x00\x00"+exif))...)
}

// block is the side of a square that a JPEG keeps flat.
const block = 8

func TestOrientation(t *testing.T) {
	program := kit(t)
	for _, c := range []struct {
		orientation   byte
		shown         string
		width, height int // in blocks
		want          string
	}{
		{1, "a", 3, 2, "123456"}, {2, "a", 3, 2, "321654"}, {3, "a", 3, 2, "654321"}, {4, "a", 3, 2, "456123"},
		{5, "a", 2, 3, "142536"}, {6, "a", 2, 3, "415263"}, {7, "a", 2, 3, "635241"}, {8, "a", 2, 3, "362514"},
		{9, "a", 3, 2, "123456"},
		{6, "a", 3, 2, "123456 warning: map is left on its side"},
		{6, "b", 3, 2, "123456 warning: map is left on its side"},
		{6, "a", 1, 1, "this size does not fit map, which is 16 by 24"},
		{6, "b", 6, 1, "this size does not fit map, which is 16 by 24"},
		{6, "b", 1, 1, "4"}, // a texture
	} {
		for _, format := range []string{"jpeg", "png"} {
			text := fmt.Sprintf("[[demo]]\nname = 'd'\nbuffers = { a.image = 'map', b.words = 999 }\nshow = { pixels = %q, size = [%d, %d] }\n"+
				"pass = [{ entry = 'Kit.tile', threads = 1, args.out = 'a' }]", c.shown, c.width*block, c.height*block)
			files := fstest.MapFS{"plan.toml": {Data: []byte(text)}, "map": {Data: oriented(t, format, c.orientation)}}
			var got string
			if loaded, err := demoplan.Load("plan.toml", program, demoplan.Options{FS: files}); err != nil {
				var faults diag.List
				faults.Add(err)
				got = faults[0].Message
			} else {
				for i := range c.width * c.height {
					got += fmt.Sprint(loaded.Demos[0].Buffers[0].Seed[(i/c.width*c.width*block+i%c.width)*block] & 0xF)
				}
				for _, warning := range loaded.Warnings {
					got += " warning: " + strings.Split(warning.Message, ",")[0]
				}
			}
			if got != c.want {
				t.Errorf("%s with orientation %d, %s shown at %d by %d: got %s, want %s", format, c.orientation, c.shown, c.width, c.height, got, c.want)
			}
		}
	}
}
