package emitwgsl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// noLimit is the default number of threads.
const noLimit = "0xffffffff"

var axisNames = [...]string{"x", "y", "z"}

// entry writes all that belongs to one entry but its function: bindings,
// accessors, overrides, and the entry point that calls the function.
func (m *module) entry(e *ir.Entry) {
	defer m.faults.Recover(e.Pos)
	face := m.entries[e]
	m.bindings(e, face)
	for _, b := range e.Buffers {
		m.accessors(b, "arrayLength(&"+m.globals[b].name+")")
	}
	if e.Shared != nil {
		m.blank()
		m.line("var<workgroup> ", m.globals[e.Shared].name, ": array<", elementType(e.Shared), ", ", face.Shared, ">;")
		m.accessors(e.Shared, face.Shared)
	}
	m.overrides(e, face)
	m.entryPoint(e, face)
}

func (m *module) bindings(e *ir.Entry, face *shader.Entry) {
	if face.Uniform != "" {
		var types []ir.Type
		for _, u := range e.Uniforms() {
			if u.Type == ir.Bool { // A uniform cannot hold a bool.
				types = append(types, ir.I32)
			} else {
				types = append(types, u.Type)
			}
		}
		m.structure(face.UniformType, face.Members, types)
	}
	if face.Uniform != "" || len(face.Buffers) > 0 {
		m.blank()
	}
	for i, name := range face.Buffers {
		m.line(binding(i), " var<storage, read_write> ", name, ": array<", elementType(e.Buffers[i]), ">;")
	}
	if face.Uniform != "" {
		m.line(binding(len(face.Buffers)), " var<uniform> ", face.Uniform, ": ", face.UniformType, ";")
	}
}

func binding(number int) string { return fmt.Sprintf("@group(0) @binding(%d)", number) }

func (m *module) overrides(e *ir.Entry, face *shader.Entry) {
	m.blank()
	sizes := [...]int{e.Workgroup, 1, 1}
	for axis, name := range face.Workgroup {
		m.line("override ", name, ": u32 = ", strconv.Itoa(sizes[axis]), ";")
	}
	for _, name := range face.Limits() {
		m.line("override ", name, ": u32 = ", noLimit, ";")
	}
	if e.Shared != nil {
		m.line("override ", face.Shared, ": u32 = ", strconv.Itoa(e.SharedWords), ";")
	}
}

func (m *module) entryPoint(e *ir.Entry, face *shader.Entry) {
	m.blank()
	m.line(kernelLine(e, face))
	m.line("@compute @workgroup_size(", commas(face.Workgroup), ")")
	m.line("fn ", face.Point, "(")
	m.line("  @builtin(global_invocation_id) cx_id: vec3<u32>,")
	if takes(e, ir.ThreadIndex) {
		m.line("  @builtin(local_invocation_id) cx_lid: vec3<u32>,")
	}
	if takes(e, ir.BlockIndex) || face.Groups != "" {
		m.line("  @builtin(workgroup_id) cx_wid: vec3<u32>,")
	}
	m.line("  @builtin(num_workgroups) cx_groups: vec3<u32>,")
	m.open(")")
	for i, b := range e.Buffers {
		if len(m.accesses[b]) == 0 { // An automatic layout would leave it out.
			m.line("_ = arrayLength(&", face.Buffers[i], ");")
		}
	}
	position := []string{"cx_id.x", "cx_id.y", "cx_id.z"}
	if !e.Axes {
		m.line("let cx_gid = cx_id.x + cx_id.y * cx_groups.x * ", face.Workgroup[0], ";")
		position = []string{"cx_gid"}
	}
	if face.Groups != "" { // All the threads of a workgroup must reach a barrier, or none.
		position = []string{index(e, face, ir.Input{Source: ir.BlockIndex})}
	}
	// The first test lets a compiler drop the branch, which costs a cheap kernel a tenth on a CPU driver.
	for axis, limit := range face.Limits() {
		m.open("if " + limit + " == " + noLimit + " || " + position[axis] + " < " + limit)
	}
	m.line(m.globals[e.Func].name, "(", commas(arguments(e, face)), ");")
	for range face.Limits() {
		m.close()
	}
	m.close()
}

func takes(e *ir.Entry, source ir.Source) bool {
	return slices.ContainsFunc(e.Inputs, func(in ir.Input) bool { return in.Source == source })
}

// kernelLine returns the comment from which the plug's hosts learn an entry's parameters.
func kernelLine(e *ir.Entry, face *shader.Entry) string {
	fields := []string{"// cx-kernel", face.Point, fmt.Sprintf("wg=%d", e.Workgroup)}
	member := 0
	for _, p := range e.Params {
		if p.Buffer != nil {
			fields = append(fields, fmt.Sprintf("%s=b%d", plugName(p.Name()), slices.Index(e.Buffers, p.Buffer)))
			continue
		}
		fields = append(fields, fmt.Sprintf("%s=u%d", face.Members[member], member))
		member++
	}
	return strings.Join(fields, " ")
}

// arguments returns what the entry point passes to the entry's function.
func arguments(e *ir.Entry, face *shader.Entry) []string {
	var args []string
	params, members := ir.Data(e.Func.Params), face.Members
	for i, in := range e.Inputs {
		if in.Source != ir.Uniform {
			args = append(args, "i32("+index(e, face, in)+")")
			continue
		}
		arg := face.Uniform + "." + members[0]
		if params[i].Type == ir.Bool {
			arg += " != 0"
		}
		args, members = append(args, arg), members[1:]
	}
	return args
}

// index returns an input that is not a uniform, as a u32. Without axes a
// dispatch may have been folded into y, and is flattened again.
func index(e *ir.Entry, face *shader.Entry, in ir.Input) string {
	axis := axisNames[in.Axis]
	switch in.Source {
	case ir.ThreadIndex:
		return "cx_lid." + axis
	case ir.BlockIndex:
		if !e.Axes {
			return "cx_wid.x + cx_wid.y * cx_groups.x"
		}
		return "cx_wid." + axis
	case ir.BlockDim:
		return face.Workgroup[in.Axis]
	case ir.GridDim:
		return "cx_groups." + axis
	case ir.Gid:
		return "cx_gid"
	case ir.Uniform:
		panic("emitwgsl: a uniform is no index")
	default:
		panic(diag.Unhandled(in.Source))
	}
}
