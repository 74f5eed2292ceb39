package demoplan

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"path/filepath"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/plan"
)

// frameArgument stands for the frame number in args.
const frameArgument = "frame"

// declareBuffers reads [demo.buffers]. A buffer with a fault is declared all
// the same, with no words, so that its uses add no faults of their own.
func (c *checker) declareBuffers(table *node) []*plan.Buffer {
	var buffers []*plan.Buffer
	c.buffers = map[string]*plan.Buffer{}
	names := nameSet{}
	for _, n := range c.children(table, unstable.Table) {
		buffer := &plan.Buffer{Name: n.key, Pos: n.keyPos}
		buffers, c.buffers[n.key] = append(buffers, buffer), buffer
		c.declare(names, "buffer", n.key, n.keyPos)
		if n.key == frameArgument {
			c.faults.Errorf(n.keyPos, "no buffer may be named frame: in args, that is the frame number").Suggest("rename the buffer")
		}
		if n.kind == unstable.Integer {
			c.faults.Errorf(n.pos, "a buffer is a table").Suggest("write %s = { words = %s }", n.key, n.text)
		} else if c.table(n, "a buffer", "words", "file", "image", "channels", "tolerance") {
			c.fill(n, buffer)
			buffer.Tolerance = c.tolerance(n.get("tolerance"))
		}
	}
	return buffers
}

// fill gives a buffer its size and its first words.
func (c *checker) fill(table *node, buffer *plan.Buffer) {
	if table.get("image") != nil || table.misspells("image") {
		c.imageBuffer(table, buffer)
		return
	}
	if words := c.words(c.need(table, "words", "4096")); c.reserve(words, buffer) {
		buffer.Words = words
	}
	buffer.Seed = c.seed(table.get("file"), buffer)
	if channels := table.get("channels"); channels != nil {
		c.faults.Errorf(channels.keyPos, "only an image has channels").Suggest(`remove it, or add image = "map.png"`)
	}
}

// sized reports whether b is a buffer whose size is known.
func sized(b *plan.Buffer) bool { return b != nil && b.Words > 0 }

func (c *checker) words(n *node) int {
	words := c.integer(n, 1, math.MaxInt64)
	if words > maxBufferWords {
		c.faults.Errorf(n.pos, "WebGPU allows a buffer %d words (128 MiB) at most", maxBufferWords).Suggest("split the buffer")
		return 0
	}
	return int(words)
}

// reserve counts a buffer towards the plan's total, and reports whether there is room for it.
// Only the first buffer without room is a fault.
func (c *checker) reserve(words int, buffer *plan.Buffer) bool {
	hadRoom := c.totalWords <= maxPlanWords
	if c.totalWords += int64(words); hadRoom && c.totalWords > maxPlanWords {
		c.faults.Errorf(buffer.Pos, "with %s, the plan's buffers pass %d words (2 GiB) in all", buffer.Name, maxPlanWords).
			Suggest("use smaller buffers, or move some demos to another plan")
	}
	return c.totalWords <= maxPlanWords
}

// seed returns the words in the file that n names.
func (c *checker) seed(n *node, buffer *plan.Buffer) []int32 {
	if !c.is(n, unstable.String) || !sized(buffer) {
		return nil
	}
	seed := make([]int32, buffer.Words)
	buffer.SeedPath = c.path(n)
	err := c.read(buffer.SeedPath, func(file fs.File) error {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		if want := int64(binary.Size(seed)); info.Mode().IsRegular() && info.Size() != want {
			c.faults.Errorf(n.pos, "%s holds %d bytes, but the %d words of %s take %d", n.text, info.Size(), buffer.Words, buffer.Name, want).
				Suggest("make words a quarter of the file's size")
			return nil
		}
		return binary.Read(file, binary.LittleEndian, seed)
	})
	if err != nil {
		c.unreadable(n, buffer, err)
	}
	return seed
}

// path returns where the file that n names is.
func (c *checker) path(n *node) string {
	path := filepath.FromSlash(n.text)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

func (c *checker) unreadable(n *node, buffer *plan.Buffer, err error) {
	if errors.Is(err, fs.ErrNotExist) {
		c.faults.Errorf(n.pos, "there is no file %s", c.path(n)).Suggest("give the path from the plan's folder")
	} else {
		c.faults.Errorf(n.pos, "cannot read the words of %s: %v", buffer.Name, err)
	}
}
