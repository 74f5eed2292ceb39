package codex

import (
	"embed"
	"fmt"
	"sync"

	"github.com/codexgen/codexgen/codex/internal/check"
	"github.com/codexgen/codexgen/codex/internal/syntax"
	"github.com/codexgen/codexgen/internal/diag"
)

//go:embed builtin/*.codex
var builtinFiles embed.FS

const deviceMath = "DeviceMath"

// The built-in chapters of each width are checked once, and shared by all programs.
var (
	narrowBuiltins = sync.OnceValue(func() *check.Library { return checkBuiltins("32") })
	wideBuiltins   = sync.OnceValue(func() *check.Library { return checkBuiltins("64") })
)

func (d Dialect) builtins() *check.Library {
	if d.Wide {
		return wideBuiltins()
	}
	return narrowBuiltins()
}

// checkBuiltins panics at a fault, since the chapters are part of this program.
func checkBuiltins(width string) *check.Library {
	library := &check.Library{Gpu: map[string]*check.Chapter{}, Wide: width == "64"}
	var chapters []*check.Chapter
	// These are the files of each chapter. The first has no cite, and needs none.
	for _, parts := range [][]string{
		{"Prelude", "Prelude" + width}, {"DeviceEffect", "DeviceEffect" + width},
		{deviceMath, deviceMath + width}, {"KernelMath", "KernelMath" + width}, {"Thread"},
	} {
		source := &diag.File{Path: "(built in) " + parts[0]}
		for _, part := range parts {
			text, err := builtinFiles.ReadFile("builtin/" + part + ".codex")
			if err != nil {
				panic(err)
			}
			source.Text += string(text)
		}
		chapter := check.NewChapter(syntax.Parse(source))
		chapter.Typed.Builtin = true
		if chapters = append(chapters, chapter); library.Prelude == nil {
			library.Prelude = chapter
		} else {
			library.Gpu[chapter.Title] = chapter
		}
	}
	check.Chapters(chapters, library)
	for _, chapter := range chapters {
		if len(chapter.Diagnostics) > 0 {
			panic(fmt.Sprint("codex: a built-in chapter has a fault:\n", chapter.Diagnostics))
		}
	}
	return library
}
