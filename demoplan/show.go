package demoplan

import (
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
)

func (c *checker) show(n *node) *plan.Show {
	if !c.table(n, "show", "pixels", "sprites", "size", "background") {
		return nil
	}
	width, height := c.pair(c.need(n, "size", "[1024, 768]"), "[1024, 768]")
	show := &plan.Show{
		Sprites: n.get("sprites") != nil || n.misspells("sprites"),
		Width:   int(c.integer(width, 1, maxPictureSide)),
		Height:  int(c.integer(height, 1, maxPictureSide)),
	}
	if show.Sprites {
		c.showSprites(n, show)
	} else {
		c.showPixels(n, show)
	}
	return show
}

func (c *checker) showPixels(n *node, show *plan.Show) {
	show.Buffer = c.buffer(c.need(n, "pixels", `"out"`))
	if pixels := show.Width * show.Height; sized(show.Buffer) && show.Buffer.Words < pixels {
		c.faults.Errorf(n.get("size").pos, "the picture has %d pixels, but %s has only %d words", pixels, show.Buffer.Name, show.Buffer.Words).
			Suggest("give %s a word for each pixel", show.Buffer.Name)
	}
	if background := n.get("background"); background != nil {
		c.faults.Errorf(background.keyPos, "only sprites have a background").Suggest("remove it")
	}
}

func (c *checker) showSprites(n *node, show *plan.Show) {
	show.Buffer = c.buffer(n.get("sprites"))
	show.Background = int32(c.integer(n.get("background"), 0, 0xFFFFFF))
	if sized(show.Buffer) && show.Buffer.Words%raster.SpriteWords != 0 {
		c.faults.Errorf(n.get("sprites").pos, "a sprite is %d words, but %s has %d", raster.SpriteWords, show.Buffer.Name, show.Buffer.Words).
			Suggest("make its words a multiple of %d", raster.SpriteWords)
	}
	if pixels := n.get("pixels"); pixels != nil {
		c.faults.Errorf(pixels.keyPos, "a demo shows pixels or sprites, not both").Suggest("keep one")
	}
}
