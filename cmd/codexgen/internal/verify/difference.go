package verify

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/runner"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/trace"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/plan"
)

// A Difference is a buffer as Go and a subject left it after one pass.
type Difference struct {
	check
	tally
	demo      *plan.Demo
	frames    runner.Frames // up to its own
	subject   string
	want, got []int32
}

// Name joins the names of the demo and the subject, as for a file.
func (d *Difference) Name() string { return d.demo.Name + "-" + d.subject }

// Fault names the first word that is beyond the tolerance, at the pass that wrote it.
func (d *Difference) Fault() *diag.Diagnostic {
	entry, word := d.pass.Entry, fmt.Sprintf("%s[%d]", d.buffer.Name, d.first)
	if width, ok := d.pictureWidth(); ok {
		word += fmt.Sprintf(" (x %d, y %d)", d.first%width, d.first/width)
	}
	fault := diag.Errorf(d.pass.Pos, "demo %s, frame %d: after %s, %s is %s on %s but %s on go",
		d.demo.Name, d.frames.Last, entry.FullName(), word, d.spell(d.got[d.first]), d.subject, d.spell(d.want[d.first])).
		Note(entry.Pos, "%d of %d words differ (tolerance: %s)", d.far, len(d.want), d.rule())
	if d.order == reordered {
		fault.Note(entry.Pos, "the order of the threads moves words about, but no order gives %s so many of this one", d.buffer.Name)
	}
	if d.tolerance == (tolerance{}) {
		return fault.Suggest("run codexgen vet to look for threads that touch one word")
	}
	if asColours, ok := d.asColours(); ok {
		return fault.Suggest("%s is compared as numbers; if it holds colours, give it tolerance = { levels = %d } in the plan", d.buffer.Name, asColours)
	}
	return fault.Suggest("run codexgen vet; if the kernel only magnifies the last bits of a Real, widen the tolerance of %s", d.buffer.Name)
}

// Target returns the thread that stores the first word beyond the tolerance.
func (d *Difference) Target() trace.Target {
	return trace.Target{Demo: d.demo, Frames: d.frames, Pass: d.pass, Buffer: d.buffer, Word: d.first}
}

// mostSuggestedLevels is as far apart as two colours can be and still look alike.
const mostSuggestedLevels = 16

// asColours returns the levels with which a buffer that is compared as numbers would pass, if a few do.
func (d *Difference) asColours() (levels int, ok bool) {
	if d.floats || d.halves || d.levels > 0 {
		return 0, false
	}
	c := d.check
	for c.levels, c.within = pixelTolerance.levels, 0; c.levels <= mostSuggestedLevels; c.levels *= 2 {
		if !c.compare(d.want, d.got).failed {
			return c.levels, true
		}
	}
	return 0, false
}

func (d *Difference) spell(word int32) string {
	if d.floats {
		return fmt.Sprint(float32(d.number(word)))
	}
	return fmt.Sprintf("%d (0x%08X)", word, uint32(word))
}

// pictureWidth returns the width of the demo's picture, if the buffer has a word for each of its pixels.
func (d *Difference) pictureWidth() (width int, ok bool) {
	show := d.demo.Show
	if show == nil || show.Sprites || show.Buffer != d.buffer && len(d.want) != show.Width*show.Height {
		return 0, false
	}
	return show.Width, true
}

// Image has a pixel for each word: red beyond the tolerance, blue within it, and a
// dim grey copy where they are equal. A buffer that is no picture is laid out as a square.
func (d *Difference) Image() image.Image {
	width, ok := d.pictureWidth()
	if !ok {
		width = int(math.Ceil(math.Sqrt(float64(len(d.want)))))
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, (len(d.want)+width-1)/width))
	for i, want := range d.want {
		grey := uint8(want>>16)/8 + uint8(want>>8)/8 + uint8(want)/8
		colours := [...]color.RGBA{equal: {grey, grey, grey, 0xFF}, near: {grey, grey, 0xC0, 0xFF}, far: {0xFF, 0x20, 0x20, 0xFF}}
		picture.SetRGBA(i%width, i/width, colours[d.distance(i, want, d.got[i])])
	}
	return picture
}
