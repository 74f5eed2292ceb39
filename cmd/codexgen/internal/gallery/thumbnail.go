package gallery

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/jpeg"
	"slices"
	"time"

	"golang.org/x/image/draw"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/raster"
)

const (
	thumbnailFrame   = 60  // late enough for a simulation to have taken shape
	thumbnailSide    = 560 // the most pixels along either side
	thumbnailQuality = 85
	thumbnailTimeout = 2 * time.Minute // for a kernel that never ends
)

// A camera takes the thumbnails of some exhibits, with one native program for them all.
type camera struct {
	open func(context.Context) (*runner.Runner, error)
}

func newCamera(exhibits []*exhibit) *camera {
	demos := demosOf(slices.DeleteFunc(slices.Clone(exhibits), func(e *exhibit) bool { return e.Show == nil }))
	// The Go back end keeps no process between jobs, so it has nothing to close.
	return &camera{lazy(func(ctx context.Context) (*runner.Runner, error) {
		return runner.Open(ctx, runner.Go, demos, runner.Options{})
	})}
}

// thumbnail returns the file of a demo's picture. If the demo fails, that too is remembered: it
// would fail again, perhaps after minutes, and a page asks for a broken image twice to learn why.
func (c *camera) thumbnail(demo *plan.Demo) file {
	type outcome struct {
		data []byte
		err  error
	}
	take := lazy(func(ctx context.Context) (outcome, error) {
		backend, err := c.open(ctx)
		if err != nil {
			return outcome{}, err
		}
		data, err := shoot(ctx, backend, demo)
		return outcome{data, err}, ctx.Err()
	})
	return func(ctx context.Context) ([]byte, error) {
		taken, err := take(ctx)
		return taken.data, cmp.Or(err, taken.err)
	}
}

func shoot(ctx context.Context, backend *runner.Runner, demo *plan.Demo) ([]byte, error) {
	late := diag.Errorf(demo.Pos, "demo %s did not reach frame %d within %v, so it has no thumbnail", demo.Name, thumbnailFrame, thumbnailTimeout).
		Suggest("look for a loop that never ends")
	ctx, cancel := context.WithTimeoutCause(ctx, thumbnailTimeout, late)
	defer cancel()
	job := runner.NewJob(demo, runner.Reach(demo, thumbnailFrame))
	if err := backend.Play(ctx, job); err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err := jpeg.Encode(&data, shrink(raster.Draw(demo.Show, job.Buffers[demo.Show.Buffer])), &jpeg.Options{Quality: thumbnailQuality})
	return data.Bytes(), err
}

func shrink(picture *image.RGBA) *image.RGBA {
	size := picture.Rect.Size()
	size = size.Mul(thumbnailSide).Div(max(size.X, size.Y, thumbnailSide))
	small := image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
	draw.CatmullRom.Scale(small, small.Rect, picture, picture.Rect, draw.Src, nil)
	return small
}
