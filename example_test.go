package codexgen_test

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/lower"
)

var sources = fstest.MapFS{
	"Ramp.codex": {Data: []byte(`Chapter: Ramp
  cites Gpu chapter DeviceEffect

  shift : Integer, Integer, Integer, Real, Integer -> [Device] Integer
  shift (dst) (src) (bias) (gain) (gid) = act
    x <- device-load src gid
    device-store-f32 dst gid (real-from-int (x + bias) * gain)
  end
`)},
	"codexgen.toml": {Data: []byte(`[[demo]]
name = "ramp"
buffers = { a.words = 100, b.words = 100 }
pass = [{ entry = "Ramp.shift", threads = 100, args = { src = "a", dst = "b", bias = 7, gain = 0.5 } }]
`)},
	"Slips.codex": {Data: []byte(`Chapter: Slips
  cites Gpu chapter DeviceEffect

  fill : Integer, Integer -> [Device] Integer
  fill (dst) (gid) = device-stroe dst gid 1
`)},
	"Cut.codex": {Data: []byte(`Chapter: Cut
  cites Gpu chapter DeviceEffect

  fill : Integer, Integer -> [Device] Integer
  fill (dst) (gid) = device-store dst gid gid * 2
`)},
}

// A chapter goes through every stage, from its text to the files that codexgen gen would write.
func Example() {
	checked, err := codex.LoadFS(sources, "Ramp.codex")
	if err != nil {
		log.Fatal(err)
	}
	program, err := lower.Lower(checked)
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range program.Entries() {
		fmt.Printf("%s: %s.%s, %d threads in a workgroup, %d bytes of uniforms\n",
			entry.Span, entry.Chapter, entry.Name, entry.Workgroup, entry.UniformBytes)
		for _, p := range entry.Params {
			fmt.Printf("  %s: %s, binding %d, offset %d, stored %t\n", p.Name, p.Type, p.Binding, p.Offset, p.Stored)
		}
	}

	shaders, err := emitwgsl.Shaders(program)
	if err != nil {
		log.Fatal(err)
	}
	entry := shaders[0].Entries[0]
	groups, overrides := entry.Dispatch([3]int{100, 1, 1}, [3]int{entry.Workgroup, 1, 1}, 0)
	fmt.Println(entry.Point, groups, overrides)

	demos, err := demoplan.Load("codexgen.toml", program, demoplan.Options{FS: sources})
	if err != nil {
		log.Fatal(err)
	}
	warn := func(warning error) { log.Print(warning) }
	webFiles, err := emitwgsl.Emit(program, demos, emitwgsl.Options{Warn: warn})
	if err != nil {
		log.Fatal(err)
	}
	goFiles, err := emitgo.Emit(program, demos, emitgo.Options{Package: "ramp", Warn: warn})
	if err != nil {
		log.Fatal(err)
	}
	names := slices.Concat(slices.Collect(maps.Keys(webFiles)), slices.Collect(maps.Keys(goFiles)))
	for _, name := range []string{"Ramp.wgsl", "ramp.demo.sjon", "ramp_gen.go", "ramp_demo_gen.go"} {
		fmt.Println(name, slices.Contains(names, name))
	}
	// Output:
	// Ramp.codex:4:3: Ramp.shift, 64 threads in a workgroup, 8 bytes of uniforms
	//   dst: buffer of Reals, binding 1, offset 0, stored true
	//   src: buffer, binding 0, offset 0, stored false
	//   bias: Integer, binding 2, offset 0, stored false
	//   gain: Real, binding 2, offset 4, stored false
	// shift_main [2 1 1] map[shift_threads:100 shift_workgroup:64]
	// Ramp.wgsl true
	// ramp.demo.sjon true
	// ramp_gen.go true
	// ramp_demo_gen.go true
}

// Faults and warnings are data. A stage that fails still hands on the chapters that have no fault.
func Example_diagnostics() {
	checked, err := codex.LoadFS(sources, "Slips.codex", "Cut.codex", "Gone.codex")
	for _, d := range slices.Concat(codex.Diagnostics(err), checked.Warnings()) {
		fmt.Printf("%s warning=%t %s\n", d.Span, d.Warning, d.Message)
		for _, edit := range d.Edits {
			fmt.Printf("  columns %d to %d become %q\n", edit.Span.Column, edit.Span.EndColumn, edit.Text)
		}
	}
	// Output:
	// - warning=false open Gone.codex: file does not exist
	// Slips.codex:5:22 warning=false device-stroe is not defined
	//   columns 22 to 34 become "device-store"
	// Cut.codex:5:47 warning=true the value to store ends before this *
}
