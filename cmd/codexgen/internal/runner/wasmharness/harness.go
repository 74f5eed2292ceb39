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
//	step(frame)
//	allocated()             returns how many bytes Go has allocated so far
package harness

import (
	"context"
	"reflect"
	"runtime"
	"syscall/js"
	"unsafe"
)

// A Demo is a generated demo. Each has a type of its own, so the fields
// that all have are reached by reflection.
type Demo interface {
	Step(ctx context.Context) error
}

// Main serves JavaScript for good. The generated main function gives it a way to make a demo by name.
func Main(newDemo func(name string) Demo) {
	var p player
	js.Global().Set("goDemo", map[string]any{
		"start": method(func(args []js.Value) { p = newPlayer(newDemo(args[0].String())) }),
		"write": method(func(args []js.Value) { js.CopyBytesToGo(p.bytes(args[0].Int()), args[1]) }),
		"read":  method(func(args []js.Value) { js.CopyBytesToJS(args[1], p.bytes(args[0].Int())) }),
		"set":   method(func(args []js.Value) { p.set(args[0].Int(), args[1].Float()) }),
		"step":  method(func(args []js.Value) { p.step(args[0].Int()) }),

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

type player struct {
	demo           Demo
	frame, buffers reflect.Value
	settings       []reflect.Value
}

func newPlayer(demo Demo) player {
	fields := reflect.ValueOf(demo).Elem()
	p := player{demo: demo, frame: fields.FieldByName("Frame"), buffers: fields.FieldByName("Buffers")}
	for _, pass := range fields.FieldByName("Uniforms").Fields() {
		for _, setting := range pass.Fields() {
			p.settings = append(p.settings, setting)
		}
	}
	return p
}

// bytes is a view of a buffer, so that a frame copies its picture only once.
func (p player) bytes(buffer int) []byte {
	words := p.buffers.Field(buffer)
	return unsafe.Slice((*byte)(words.UnsafePointer()), 4*words.Len())
}

func (p player) set(index int, number float64) {
	switch setting := p.settings[index]; setting.Kind() {
	case reflect.Bool:
		setting.SetBool(number != 0)
	case reflect.Float32:
		setting.SetFloat(number)
	default:
		setting.SetInt(int64(number))
	}
}

func (p player) step(frame int) {
	p.frame.SetInt(int64(frame))
	_ = p.demo.Step(context.Background()) // only cancellation fails a step
}
