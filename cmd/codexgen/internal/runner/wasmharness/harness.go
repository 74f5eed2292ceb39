//go:build js && wasm

// Package harness is the part of a browser's program that is not generated. Package
// runner builds a copy of this file with the generated Go, so it imports only the
// standard library.
//
// The program sets one global, goDemo. Buffers are known by their place in the plan,
// and their words pass as the bytes of a Uint8Array.
//
//	start(name)             makes the demo anew, with every buffer zero
//	write(buffer, bytes)
//	read(buffer, bytes)
//	set(index, number)      changes one of the numbers that the plan gives, counting through all passes
//	step(frame)             returns why it failed, or null
//	allocated()             returns how many bytes Go has allocated so far
package harness

import (
	"context"
	"runtime"
	"syscall/js"
	"unsafe"
)

// A Demo is the parts of a generated demo, which has a type of its own.
type Demo struct {
	Step     func(ctx context.Context) error
	Frame    *int
	Buffers  []*[]int32 // by pointer, since a step may exchange the slices
	Uniforms []any      // a pointer to each
}

// Main serves JavaScript for good. The generated main function gives it a way to make a demo by name.
func Main(newDemo func(name string) Demo) {
	var d Demo
	js.Global().Set("goDemo", map[string]any{
		"start": method(func(args []js.Value) { d = newDemo(args[0].String()) }),
		"write": method(func(args []js.Value) { js.CopyBytesToGo(d.bytes(args[0].Int()), args[1]) }),
		"read":  method(func(args []js.Value) { js.CopyBytesToJS(args[1], d.bytes(args[0].Int())) }),
		"set":   method(func(args []js.Value) { d.set(args[0].Int(), args[1].Float()) }),
		"step":  js.FuncOf(func(_ js.Value, args []js.Value) any { return d.step(args[0].Int()) }),

		"allocated": js.FuncOf(allocated),
	})
	select {}
}

func method(call func(args []js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		call(args)
		return nil
	})
}

func allocated(js.Value, []js.Value) any {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// bytes is a view of a buffer, so that a frame copies its picture only once.
func (d Demo) bytes(buffer int) []byte {
	words := *d.Buffers[buffer]
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

func (d Demo) set(index int, number float64) {
	switch uniform := d.Uniforms[index].(type) {
	case *bool:
		*uniform = number != 0
	case *int32:
		*uniform = int32(number)
	case *int64:
		*uniform = int64(number)
	case *float32:
		*uniform = float32(number)
	case *float64:
		*uniform = number
	default:
		panic("harness: a uniform of an unknown type")
	}
}

func (d Demo) step(frame int) (failure any) {
	*d.Frame = frame
	if err := d.Step(context.Background()); err != nil {
		return err.Error()
	}
	return nil
}
