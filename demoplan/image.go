package demoplan

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // the formats of an image buffer
	_ "image/png"
	"io"
	"io/fs"

	"github.com/bep/imagemeta"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/plan"
)

// A photo is the image that seeds a buffer.
type photo struct {
	orientation
	pixels   *image.RGBA // as they are stored, and as they look over black
	channels bool
	name     string
	buffer   *plan.Buffer
}

// imageBuffer sizes and seeds a buffer from the image that its table names.
func (c *checker) imageBuffer(table *node, buffer *plan.Buffer) {
	name, words, channels := table.get("image"), table.get("words"), c.boolean(table.get("channels"))
	if file := table.get("file"); file != nil {
		c.faults.Errorf(file.keyPos, "%s has both a file and an image", buffer.Name).Suggest("keep one")
	}
	if !c.is(name, unstable.String) || !c.reserve(0, buffer) {
		return
	}
	p := photo{channels: channels, name: name.text, buffer: buffer}
	err := c.decode(c.path(name), &p)
	if errors.Is(err, image.ErrFormat) {
		c.faults.Errorf(name.pos, "%s is not a PNG or JPEG image", name.text).Suggest("save it as one, or give raw words with file")
		return
	} else if err != nil {
		c.unreadable(name, buffer, err)
		return
	}
	seed := p.words()
	if !c.reserve(len(seed), buffer) {
		return
	}
	buffer.Seed, buffer.SeedPath, buffer.Words = seed, c.path(name), len(seed)
	if p.transposed {
		c.sideways = append(c.sideways, p)
	}
	if stated := c.words(words); stated > 0 && stated != buffer.Words {
		size := p.size(p.pixels.Rect.Size())
		c.faults.Errorf(words.pos, "%s is %d by %d, which takes %d words", name.text, size.X, size.Y, buffer.Words).
			Suggest("leave words out, and the image sets it")
	}
}

// imageFormats holds each format that an image may have, by package image's name for it.
var imageFormats = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG}

// decode gives p its pixels and their orientation. It reads the header first, because a small file can claim a vast picture.
func (c *checker) decode(path string, p *photo) error {
	var seen bytes.Buffer
	return c.read(path, func(file fs.File) error {
		header, format, err := image.DecodeConfig(io.TeeReader(file, &seen))
		if err != nil {
			return err
		}
		if _, ok := imageFormats[format]; !ok {
			return image.ErrFormat
		}
		most := maxBufferWords
		if p.channels {
			most /= 3
		}
		if int64(header.Width)*int64(header.Height) > int64(most) {
			return fmt.Errorf("the image is %d by %d, and a buffer has room for %d pixels", header.Width, header.Height, most)
		}
		picture, _, err := image.Decode(io.MultiReader(bytes.NewReader(seen.Bytes()), io.TeeReader(file, &seen)))
		if err != nil {
			return err
		}
		p.pixels = image.NewRGBA(picture.Bounds())
		draw.Draw(p.pixels, p.pixels.Rect, picture, p.pixels.Rect.Min, draw.Src)
		p.orientation = orientationOf(bytes.NewReader(seen.Bytes()), imageFormats[format])
		return nil
	})
}

// words returns the upright picture's pixels, each as one word or as three.
func (p photo) words() (words []int32) {
	stored := p.pixels.Rect.Size()
	size := p.size(stored)
	for y := range size.Y {
		for x := range size.X {
			at := p.locate(image.Pt(x, y), stored)
			pixel := p.pixels.RGBAAt(at.X, at.Y)
			if r, g, b := int32(pixel.R), int32(pixel.G), int32(pixel.B); p.channels {
				words = append(words, r, g, b)
			} else {
				words = append(words, r<<16|g<<8|b)
			}
		}
	}
	return words
}
