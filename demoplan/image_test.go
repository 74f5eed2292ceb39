package demoplan_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codexgen/codexgen/demoplan"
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
