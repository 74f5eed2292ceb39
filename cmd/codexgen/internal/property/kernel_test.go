package property

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/codexgen/codexgen/internal/ir"
)

// The parameters that a kernel may use, and the sizes of those that are buffers.
// A dispatch has fewer than 4096 threads, on which the grammar's indices rely.
var (
	parameters = []variable{
		{"input", "Buffer"}, {"result", "Buffer"}, {"planes", "Buffer"}, {"records", "Buffer"},
		{"narrow", "Buffer"}, {"reversed", "Buffer"}, {"scattered", "Buffer"},
		{"matrix", "Buffer"}, {"turned", "Buffer"}, {"lines", "Buffer"}, {"shuffled", "Buffer"},
		{"pairs", "Buffer"}, {"triples", "Buffer"}, {"fives", "Buffer"}, {"sixes", "Buffer"}, {"sevens", "Buffer"}, {"octets", "Buffer"},
		{"before", "Buffer"}, {"after", "Buffer"}, {"halves", "Buffer"}, {"counts", "Buffer"}, {"cells", "Buffer"}, {"tickets", "Buffer"},
		{"samples", "Buffer"}, {"doubles", "Buffer"},
		{"long", "Uniform"},
		{"n", "Uniform"}, {"w", "Uniform"}, {"k", "Uniform"}, {"r", "Real"}, {"on", "Bool"},
	}
	bufferWords = map[string]int{
		"input": 1021, "result": 4096, "planes": 3*4096 + 70, "records": 1202,
		"narrow": 53, "reversed": 290, "scattered": 4000,
		"matrix": 9001, "turned": 5003, "lines": 8011, "shuffled": 6007,
		"pairs": 701, "triples": 1001, "fives": 1503, "sixes": 1207, "sevens": 1500, "octets": 2405,
		"before": 4003, "after": 4003, "halves": 2201, "counts": 38, "cells": 700, "tickets": 6,
		"samples": 1022, "doubles": 602,
	}
)

// A kernel is an entry, and the dispatch to run it with.
type kernel struct {
	dialect
	seed               int
	body               *phrase
	uniforms           map[string]any
	threads, workgroup int
	mostWords          int    // in any buffer but the result
	grid, block        [3]int // the same for an entry with axes
}

// kernels draws from a sort of the grammar whose forms are entries.
func kernels(sort string, numbers dialect) *rapid.Generator[kernel] {
	return rapid.Custom(func(t *rapid.T) kernel {
		d := &drawer{T: t, dialect: numbers}
		k := kernel{
			dialect: numbers,
			body:    d.phrase(sort, parameters, pick(d, 10, 20, 40, 60, 120)),
			uniforms: map[string]any{
				"long": pick(d, 100, 4095, 4096, 4097, 4200),
				"n":    d.below(6),
				"w":    pick(d, 0, -3, 1, 5, 16, 31, 32, 40, 64, 77, 1100),
				"k":    rapid.Int32().Draw(t, "k"),
				"r":    pick(d, "0.0", "-0.0", "0.37", "-2.5", "3e9", "1e-40"),
				"on":   rapid.Bool().Draw(t, "on"),
			},
			threads:   pick(d, 1+d.below(40), 1+d.below(400), 1+d.below(400), 256, 1+d.below(3000)),
			workgroup: pick(d, 1, 5, 8, 16, 24, 48, 64, 64, 96, 100, 256),
			mostWords: pick(d, 1, 18, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt),
			grid:      [3]int{1 + d.below(36), 1 + d.below(9), 1 + d.below(3)},
			block:     pick(d, [3]int{1, 1, 1}, [3]int{3, 5, 2}, [3]int{8, 4, 2}, [3]int{16, 16, 1}, [3]int{32, 2, 1}, [3]int{20, 7, 1}),
		}
		if numbers.wide {
			k.uniforms["k"] = pick[any](d, k.uniforms["k"], 1<<31-1, int64(1)<<32+5, rapid.Int64().Draw(t, "k"))
			k.mostWords = max(k.mostWords, 2)
		}
		k.suit(k.body.spell(new([]string)))
		return k
	}).Filter(kernel.fewBuffers)
}

// fewBuffers reports whether WebGPU would bind them all.
func (k kernel) fewBuffers() bool {
	const most = 8
	used := slices.DeleteFunc(slices.Clone(parameters), func(v variable) bool { return v.sort != "Buffer" || !k.body.uses(v.name) })
	return len(used) <= most
}

// suit changes the dispatch to one in which the entry has no race, and does not take long.
func (k *kernel) suit(entry string) {
	if k.body.uses("long") || k.body.uses("w") && k.uniforms["w"] == 1100 && k.body.uses("matrix") {
		k.threads, k.workgroup = min(k.threads, 70), min(k.workgroup, 64)
	}
	if strings.Contains(entry, "block-idx-x * 64") {
		k.workgroup = min(k.workgroup, 64)
		k.threads = min(k.threads, 64*k.workgroup)
	}
	if !strings.Contains(entry, "thread-idx-z") {
		k.block[2] = 1
	}
}

// uses reports whether p mentions a name.
func (p *phrase) uses(name string) bool {
	return slices.Contains(namePattern.FindAllString(p.form, -1), name) || slices.ContainsFunc(p.parts, func(part *phrase) bool { return part.uses(name) })
}

// chapter returns the kernel's source.
func (k kernel) chapter(title string) string {
	var definitions []string
	header, body, _ := strings.Cut(k.body.spell(&definitions), "=")
	types, params := captured(parameters, body)
	if strings.Contains(header, "(gid)") {
		types, params = append(types, "Integer"), params+" (gid)"
	}
	entry := fmt.Sprintf("kernel : %s -> [Device] Integer\nkernel%s =%s", strings.Join(types, ", "), params, body)
	return "Chapter: " + title + `
  cites Gpu chapter DeviceEffect
  cites Gpu chapter DeviceMath
  cites Gpu chapter KernelMath
  cites Test chapter Common

Section: Kernel

  ` + strings.ReplaceAll(strings.Join(append(definitions, entry), "\n"), "\n", "\n  ") + "\n"
}

var (
	functionPattern = regexp.MustCompile(`@(\w+)( : )?`)
	namePattern     = regexp.MustCompile(`[\w-]+`)
)

// spell returns the text of a phrase, and adds the definitions that it needs.
func (p *phrase) spell(definitions *[]string) string {
	parts := p.parts
	text := holePattern.ReplaceAllStringFunc(p.form, func(string) string {
		part := parts[0]
		parts = parts[1:]
		return strings.ReplaceAll(part.spell(definitions), "\n", "\n  ")
	})
	const where = "\nwhere\n"
	_, defined, ok := strings.Cut(text, where)
	if !ok {
		return text
	}
	types, params := captured(p.scope, defined)
	text, defined, _ = strings.Cut(functionPattern.ReplaceAllStringFunc(text, func(use string) string {
		if strings.HasSuffix(use, " : ") {
			return use[1:] + strings.Join(append(types, ""), ", ")
		}
		return use[1:] + params
	}), where)
	*definitions = append(*definitions, defined)
	return text
}

// captured returns the variables that text uses: their types, and their names as parameters.
func captured(scope []variable, text string) (types []string, params string) {
	used := namePattern.FindAllString(text, -1)
	for _, v := range scope {
		if slices.Contains(used, v.name) {
			types, params = append(types, v.typ()), params+" ("+v.name+")"
		}
	}
	return types, params
}

// plan returns a demo that fills the entry's buffers and then runs it.
func (k kernel) plan(entry *ir.Entry) string {
	var buffers, passes string
	var args []string
	for i, buffer := range entry.Buffers {
		name, words := buffer.Name, bufferWords[buffer.Name]
		if name != "result" {
			words = min(words, k.mostWords)
		}
		buffers += fmt.Sprintf("buffers.%s.words = %d\n", name, words)
		salt := k.seed + i
		if name == "before" || name == "after" {
			salt = k.seed // They start alike, so that one slice can stand for both.
		}
		passes += fmt.Sprintf("  { entry = 'Common.fill', threads = %d, args = { words = '%s', salt = %d } },\n", words, name, salt)
		args = append(args, fmt.Sprintf("%s = '%[1]s'", name))
	}
	for _, uniform := range entry.Uniforms() {
		// A buffer that only dead code names is a uniform.
		args = append(args, fmt.Sprintf("%s = %v", uniform.Name, cmp.Or[any](k.uniforms[uniform.Name], 0)))
	}
	threads, workgroup := strconv.Itoa(k.threads), strconv.Itoa(k.workgroup)
	if entry.Axes {
		threads, workgroup = list(k.grid), list(k.block)
	}
	passes += fmt.Sprintf("  { entry = '%s', threads = %s, workgroup = %s, args = { %s } },\n",
		entry.FullName(), threads, workgroup, strings.Join(args, ", "))
	return fmt.Sprintf("[[demo]]\nname = '%s'\n%spass = [\n%s]\n", entry.Chapter.Name, buffers, passes)
}

func list(axes [3]int) string { return fmt.Sprintf("[%d, %d, %d]", axes[0], axes[1], axes[2]) }
