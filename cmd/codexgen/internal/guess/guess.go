// Package guess makes up a demo for an entry that no plan describes. It goes by
// what the entry does with its gid and by the names that kernels commonly use.
package guess

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
)

// What an entry is given if it draws no picture.
const (
	lineThreads    = 1024
	wordsPerThread = 4
	gridSide       = 32 // of the threads, for an entry that has axes
	groupSide      = 8
)

// A Demo runs one entry over buffers of zeros.
type Demo struct {
	*plan.Demo
	Size    string    // how the size of the picture was chosen, if there is one
	Unknown []*ir.Var // the uniforms that have a placeholder, since nothing tells their value
}

// Demos returns a demo for each entry. The sources are those of the chapters, and perhaps more.
func Demos(chapters []*ir.Chapter, sources []*typed.Chapter) ([]Demo, error) {
	var demos []Demo
	taken := names{}
	for _, chapter := range chapters {
		constants := integerConstants(chapter, sources)
		for _, entry := range chapter.Entries {
			name := chapter.Name
			if len(chapter.Entries) > 1 {
				name = entry.FullName()
			}
			p, err := findPicture(entry, constants)
			if err != nil {
				return nil, err
			}
			demos = append(demos, demo(taken.add(name), entry, p))
		}
	}
	return demos, nil
}

// IsPixelKernel reports whether d draws a picture from nothing but numbers, and so needs no plan.
func (d Demo) IsPixelKernel() bool { return d.Show != nil && len(d.Buffers) == 1 }

func demo(name string, entry *ir.Entry, p picture) Demo {
	pass := &plan.Pass{Pos: entry.Pos, Entry: entry, Threads: [3]int{lineThreads, 1, 1}, Workgroup: [3]int{entry.Workgroup, 1, 1}}
	d := Demo{Demo: &plan.Demo{Name: name, Pos: entry.Pos, Passes: []*plan.Pass{pass}}, Size: p.reason}
	threads, words := lineThreads, lineThreads*wordsPerThread
	switch {
	case p.canvas != nil:
		threads, words = p.width*p.height, p.width*p.height
		pass.Threads[0] = threads
	case entry.Axes:
		pass.Threads, pass.Workgroup = [3]int{gridSide, gridSide, 1}, [3]int{groupSide, groupSide, 1}
	}

	taken := names{"frame": true}
	for _, b := range entry.Buffers {
		buffer := &plan.Buffer{Name: taken.add(b.Name), Pos: b.Pos, Words: words}
		d.Buffers, pass.Buffers = append(d.Buffers, buffer), append(pass.Buffers, buffer)
		if b == p.canvas {
			d.Show = &plan.Show{Buffer: buffer, Width: p.width, Height: p.height}
		}
	}
	for _, v := range entry.Uniforms() {
		value, known := uniform(v, p, threads)
		if pass.Uniforms = append(pass.Uniforms, value); !known {
			d.Unknown = append(d.Unknown, v)
		}
	}
	return d
}

// uniform chooses the value of v. The placeholder is 1, since 0 as a scale would blank the picture.
func uniform(v *ir.Var, p picture, threads int) (value plan.Uniform, known bool) {
	number := func(n int) plan.Uniform {
		if v.Type.IsReal() {
			return plan.Uniform{Value: v.Type.Real(float64(n))}
		}
		return plan.Uniform{Value: v.Type.Int(int64(n))}
	}
	switch name := hyphenate(v.Name); {
	case v.Type == ir.Bool:
		return plan.Uniform{}, false
	case v.Type.IsInt() && (name == "frame" || name == "tick" || name == "time" || name == "t"):
		return plan.Uniform{Frame: true}, true
	case p.widthParam != nil && v == p.widthParam, p.canvas != nil && (name == "width" || name == "w"):
		return number(p.width), true
	case p.widthParam != nil && v.Name == heightName(p.widthParam.Name), p.canvas != nil && (name == "height" || name == "h"):
		return number(p.height), true
	case name == "n" || name == "count" || name == "pixel-count" || name == "threads":
		return number(threads), true
	}
	return number(1), false
}

// hyphenate spells a name in lower case: RobotArm and Robot Arm give robot-arm.
func hyphenate(name string) string {
	var out strings.Builder
	var last rune
	for _, r := range namer.Pascal(name) {
		if unicode.IsUpper(r) && last != 0 && !unicode.IsUpper(last) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
		last = r
	}
	return out.String()
}

// names hands out names that a plan accepts and tells apart.
type names map[string]bool

func (taken names) add(want string) string {
	const longest = 56 // leaves room for a number
	letters := []rune(hyphenate(want))
	stem := string(letters[:min(len(letters), longest)])
	name := stem
	for n := 2; taken[strings.ReplaceAll(name, "-", "")]; n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	taken[strings.ReplaceAll(name, "-", "")] = true
	return name
}
