package demoplan

import (
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // the formats of an image buffer
	_ "image/png"
	"io/fs"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/plan"
)

// imageBuffer sizes and seeds a buffer from the image that its table names.
func (c *checker) imageBuffer(table *node, buffer *plan.Buffer) {
	name, words, channels := table.get("image"), table.get("words"), c.boolean(table.get("channels"))
	if file := table.get("file"); file != nil {
		c.faults.Errorf(file.keyPos, "%s has both a file and an image", buffer.Name).Suggest("keep one")
	}
	if !c.is(name, unstable.String) || !c.reserve(0, buffer) {
		return
	}
	picture, err := c.decode(c.path(name), channels)
	if errors.Is(err, image.ErrFormat) {
		c.faults.Errorf(name.pos, "%s is not a PNG or JPEG image", name.text).Suggest("save it as one, or give raw words with file")
		return
	} else if err != nil {
		c.unreadable(name, buffer, err)
		return
	}
	seed := imageWords(picture, channels)
	if !c.reserve(len(seed), buffer) {
		return
	}
	buffer.Seed, buffer.SeedPath, buffer.Words = seed, c.path(name), len(seed)
	if stated := c.words(words); stated > 0 && stated != buffer.Words {
		c.faults.Errorf(words.pos, "%s is %d by %d, which takes %d words", name.text, picture.Bounds().Dx(), picture.Bounds().Dy(), buffer.Words).
			Suggest("leave words out, and the image sets it")
	}
}

// decode reads the header first, because a small file can claim a vast picture.
func (c *checker) decode(path string, channels bool) (picture image.Image, err error) {
	var header image.Config
	err = c.read(path, func(file fs.File) (err error) {
		header, _, err = image.DecodeConfig(file)
		return err
	})
	if err != nil {
		return nil, err
	}
	most := maxBufferWords
	if channels {
		most /= 3
	}
	if int64(header.Width)*int64(header.Height) > int64(most) {
		return nil, fmt.Errorf("the image is %d by %d, and a buffer has room for %d pixels", header.Width, header.Height, most)
	}
	err = c.read(path, func(file fs.File) (err error) {
		picture, _, err = image.Decode(file)
		return err
	})
	return picture, err
}

// imageWords returns the pixels as they look over black, each as one word or as three.
func imageWords(picture image.Image, channels bool) (words []int32) {
	flat := image.NewRGBA(picture.Bounds())
	draw.Draw(flat, flat.Rect, picture, flat.Rect.Min, draw.Src)
	for pixel := range slices.Chunk(flat.Pix, 4) {
		if r, g, b := int32(pixel[0]), int32(pixel[1]), int32(pixel[2]); channels {
			words = append(words, r, g, b)
		} else {
			words = append(words, r<<16|g<<8|b)
		}
	}
	return words
}
