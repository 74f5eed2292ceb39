package emitgo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/emitgo/internal/irtest"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/lower"
)

// inPlaceMain runs an entry with two slices, and then on each path with one. Its n is all the threads, and its other sizes are small.
const inPlaceMain = `package main

import (
	"context"
	"fmt"
	"reflect"
	"unsafe"
)

const threads = 50_001

func compare[A any](entry func(context.Context, int, A) error, in, out string) {
	run := func(oneSlice bool) []int32 {
		var args A
		fields := reflect.ValueOf(&args).Elem()
		for i := range fields.NumField() {
			switch field, name := fields.Field(i), fields.Type().Field(i).Name; {
			case field.Kind() == reflect.Slice:
				numbers, salt := make([]float32, threads+9), i
				if name == in || name == out {
					salt = 0
				}
				for j := range numbers {
					numbers[j] = float32((j*37+salt)%101-50) / 16
				}
				field.Set(reflect.SliceAt(field.Type().Elem(), unsafe.Pointer(&numbers[0]), len(numbers)))
			case name == "N":
				field.SetInt(threads)
			case field.Kind() == reflect.Int32:
				field.SetInt(7)
			case field.Kind() == reflect.Float32:
				field.SetFloat(0.75)
			}
		}
		if oneSlice {
			fields.FieldByName(in).Set(fields.FieldByName(out))
		}
		if err := entry(context.Background(), threads, args); err != nil {
			panic(err)
		}
		return unsafe.Slice((*int32)(fields.FieldByName(out).UnsafePointer()), threads+9)
	}
	cxPath = cxPlain
	want := run(false)
	for _, path := range []string{"plain", "scalar", "avx2", "avx512", "neon"} {
		if cxUsePath(path) == nil && !reflect.DeepEqual(run(true), want) {
			fmt.Printf("%T differs on %s with %s as %s\n", *new(A), path, in, out)
		}
	}
}

func main() {
`

// runInPlace tries each pair of buffers that may be one slice, and returns the generated files.
func runInPlace(t *testing.T, chapters ...*ir.Chapter) files {
	generated, main := must(emit(Options{Package: "main"}, chapters, nil))(t), []byte(inPlaceMain)
	for _, c := range chapters {
		for _, e := range newChapter(c).entries {
			for _, in := range e.Buffers {
				for _, out := range e.inPlace(in) {
					main = fmt.Appendf(main, "compare(%s, %q, %q)\n", e.qualified(), e.fields[ir.Param{Buffer: in}], out)
				}
			}
		}
	}
	generated["main.go"] = append(main, "}\n"...)
	if wrong := goCommand(t, writeModule(t, generated), nil, "run", "."); wrong != "" {
		t.Error(wrong)
	}
	return generated
}

func TestInPlace(t *testing.T) {
	generated := runInPlace(t, irtest.Storing(t, "", "device-load src gid * 3 + n").Chapter)
	if want := "// To work in place, Src may be the same slice as Dst.\n"; !strings.Contains(string(generated["probe_gen.go"]), want) {
		t.Errorf("no comment says %s", want)
	}
}

func TestRealModelsWorkInPlace(t *testing.T) {
	checkout := os.Getenv("COBBLESTONE")
	if checkout == "" {
		t.Skip("set COBBLESTONE to a checkout of Cobblestone")
	}
	var chapters []*ir.Chapter
	for path, names := range map[string][]string{
		"codex/foreword/gpu/BrowserKernels.codex": {"bk-add", "bk-gelu", "bk-quick-gelu", "bk-layer-affine"},
		"codex/foreword/gpu/LayerKernels.codex":   {"kernel-add", "kernel-gelu", "kernel-add-channel"},
		"apps/spark/QwenKernels.codex":            {"vec-add", "swiglu"},
	} {
		c := must(lower.Partial(must(codex.Load(filepath.Join(checkout, path)))(t)))(t).Chapters[0]
		var others []ir.Omission
		for _, e := range c.Entries {
			if !slices.Contains(names, e.Name) || !slices.ContainsFunc(e.Buffers, func(b *ir.Buffer) bool { return b.InPlace != nil }) {
				others = append(others, ir.Omission{Entry: e})
			}
		}
		c = c.Without(others...)
		if c.Omitted = nil; len(c.Entries) != len(names) {
			t.Errorf("%d of %v work in place", len(c.Entries), names)
		}
		chapters = append(chapters, c)
	}
	runInPlace(t, chapters...)
}
