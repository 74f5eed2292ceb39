package guess

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
	"github.com/codexgen/codexgen/lower"
)

const (
	usualWidth = 1024 // for a kernel that draws at any size
	maxSide    = 4096 // a kernel with longer rows is taken to draw nothing
)

// A picture is what an entry draws. The zero picture is none.
type picture struct {
	canvas        *ir.Buffer
	width, height int
	widthParam    *ir.Var // the uniform that holds the width, if it is not fixed
	reason        string
}

// findPicture takes an entry to draw if it splits gid into a row and a column,
// and stores to just one buffer, which it never loads.
func findPicture(entry *ir.Entry, constants map[string]int) (picture, error) {
	stored := slices.DeleteFunc(slices.Clone(entry.Buffers), func(b *ir.Buffer) bool { return !b.Stored })
	if len(stored) != 1 || stored[0].Loaded || stored[0].Floats || stored[0].Halved || stored[0].Doubled {
		return picture{}, nil
	}
	rows, err := emitgo.RowWidth(&lower.Program{Chapters: []*ir.Chapter{entry.Chapter}}, entry.FullName())
	p := picture{canvas: stored[0]}
	switch uniforms := entry.Uniforms(); {
	case rows.Uniform != "":
		p.width, p.widthParam = usualWidth, uniforms[slices.IndexFunc(uniforms, func(v *ir.Var) bool { return v.Name == rows.Uniform })]
		p.height = p.width * 3 / 4
		p.reason = fmt.Sprintf("gid is divided by the parameter %s, so any size will do", p.widthParam.Name)
	case rows.Fixed > 0 && rows.Fixed <= maxSide:
		p.width = rows.Fixed
		p.height, p.reason = findHeight(p.width, constants)
		p.reason = fmt.Sprintf("gid is divided by %d, and %s", p.width, p.reason)
	default:
		return picture{}, err
	}
	return p, nil
}

// findHeight looks for two constants named alike, of which one is the width or half of it.
func findHeight(width int, constants map[string]int) (height int, reason string) {
	for _, scale := range []int{1, 2} {
		for _, name := range slices.Sorted(maps.Keys(constants)) {
			partner := heightName(name)
			if height := constants[partner] * scale; constants[name]*scale == width && 0 < height && height <= maxSide {
				return height, fmt.Sprintf("the constant %s is %d", partner, constants[partner])
			}
		}
	}
	return width * 3 / 4, "no constant gives a height, so it is 3/4 of that"
}

var heightWords = map[string]string{"width": "height", "w": "h", "columns": "rows", "cols": "rows"}

// heightName returns the name that pairs with that of a width, as half-h does with half-w, or else "".
func heightName(width string) string {
	words := strings.Split(width, "-")
	for i, word := range words {
		if heightWords[word] != "" {
			words[i] = heightWords[word]
			return strings.Join(words, "-")
		}
	}
	return ""
}

// integerConstants returns the constants that a chapter's entries reach, and its other
// definitions that are plain numbers: a kernel often states a height that it never uses.
func integerConstants(chapter *ir.Chapter, sources []*typed.Chapter) map[string]int {
	constants := map[string]int{}
	for _, c := range chapter.Consts {
		if c.ResultType().IsInt() {
			constants[c.Name] = int(c.Value.Int())
		}
	}
	source := sources[slices.IndexFunc(sources, func(s *typed.Chapter) bool { return s.Title == chapter.Name })]
	for _, def := range source.Defs {
		if literal, ok := def.Body.(*typed.IntLit); ok && len(def.Params) == 0 {
			constants[def.Name] = int(literal.Value)
		}
	}
	return constants
}
