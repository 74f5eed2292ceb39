package endtoend

import (
	"bytes"
	"testing"

	"github.com/codexgen/codexgen/gen"
	"github.com/codexgen/codexgen/internal/raster"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestGeneratedDemoDrawsSpritesAsRunDoes(t *testing.T) {
	planned, err := loadGallery(t).Select([]string{"galaxy"})
	testenv.Must(t, err)
	galaxy := gen.Galaxy_NewDemo()
	testenv.Must(t, galaxy.Step(t.Context()))
	picture := galaxy.Image()
	if !bytes.Equal(picture.Pix, raster.Draw(planned[0].Show, galaxy.Buffers.Sprites).Pix) {
		t.Error("the pictures differ")
	}
	if core, corner := picture.RGBAAt(320, 240), picture.RGBAAt(0, 0); core.R != 0xFF || corner.B != 0x0A {
		t.Errorf("the core is %v and the corner is %v", core, corner)
	}
}
