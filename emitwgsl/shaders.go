package emitwgsl

import (
	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/lower"
)

// A Shader is the WGSL of one chapter, with what a host needs to run it.
type Shader struct {
	Chapter string
	Code    string
	Entries []Entry // in source order
}

// An Entry is an entry point of a [Shader]. All its bindings are in group 0,
// and all are used, so an automatic layout lists each of them.
type Entry struct {
	lower.Entry
	Point string // its name in WGSL

	face *shader.Entry
}

// Dispatch returns the workgroups on each axis, and the values of the pipeline's overrides, with
// which the entry runs just those threads in workgroups of that size. An unused axis has 1 for both.
//
// Shared is the words of shared memory, or 0 for the entry's SharedWords. Past 4096, the device
// must have been asked for a maxComputeWorkgroupStorageSize of 4 bytes a word.
func (e Entry) Dispatch(threads, workgroup [3]int, shared int) (groups [3]int, overrides map[string]int) {
	return e.face.Dispatch(threads, workgroup, shared)
}

// Shaders returns the shader of each chapter, as [Emit] would write it.
// The error lists all that WGSL cannot hold, and then there are none.
func Shaders(program *lower.Program) ([]Shader, error) {
	var (
		shaders []Shader
		faults  diag.List
	)
	described := program.Entries()
	for _, c := range program.Chapters {
		own := described[:len(c.Entries)]
		described = described[len(own):]
		module, err := spell(c)
		if faults.Add(err); err != nil {
			continue
		}
		s := Shader{Chapter: c.Name, Code: module.Code}
		for i, e := range c.Entries {
			s.Entries = append(s.Entries, Entry{own[i], module.Entries[e].Point, module.Entries[e]})
		}
		shaders = append(shaders, s)
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return shaders, nil
}
