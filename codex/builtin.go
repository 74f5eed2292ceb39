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

// builtinParts lists the files of each built-in chapter. The first has no cite, and needs none.
var builtinParts = [][]string{{"Prelude"}, {"DeviceEffect"}, {"DeviceMath", "Sine"}, {"Thread"}}

// builtins returns the built-in chapters, which are checked once and shared by all programs.
// They are part of this program, so a fault in them is a panic.
var builtins = sync.OnceValue(func() *check.Library {
	library := &check.Library{Gpu: map[string]*check.Chapter{}}
	var chapters []*check.Chapter
	for _, parts := range builtinParts {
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
})
