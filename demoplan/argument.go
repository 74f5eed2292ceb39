package demoplan

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

// arguments gives each parameter of a pass's entry its value from the pass's table.
func (c *checker) arguments(table *node, pass *plan.Pass) {
	args, entry := table.get("args"), pass.Entry
	if args == nil && table.misspells("args") || args != nil && !c.is(args, unstable.Table) {
		return
	}
	c.matchParameters(args, pass)
	pass.Buffers = make([]*plan.Buffer, len(entry.Buffers))
	for _, param := range entry.Params {
		switch arg := args.get(param.Name()); {
		case arg == nil:
		case param.Buffer != nil:
			pass.Buffers[slices.Index(entry.Buffers, param.Buffer)] = c.bufferArgument(arg, param.Buffer, pass.Buffers)
		default:
			pass.Uniforms = append(pass.Uniforms, c.uniformArgument(arg, param.Uniform.Type))
		}
	}
}

// matchParameters refuses arguments that are missing or surplus.
func (c *checker) matchParameters(args *node, pass *plan.Pass) {
	entry, pos := pass.Entry, pass.Pos
	if args != nil {
		pos = args.keyPos
	}
	var names, missing []string
	for _, param := range entry.Params {
		names = append(names, param.Name())
		if args.get(param.Name()) == nil {
			missing = append(missing, param.Name())
		}
	}
	for _, arg := range c.children(args, unstable.Table) {
		if slices.Contains(names, arg.key) {
			continue
		}
		fault := c.faults.Errorf(arg.keyPos, "%s takes no argument %q", entry.FullName(), arg.key)
		if meant := diag.Nearest(arg.key, slices.Values(missing)); meant != "" {
			fault.Suggest("did you mean %s?", meant)
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == meant })
		} else {
			fault.Suggest("remove it; the entry takes (%s)", strings.Join(names, ", "))
		}
	}
	for _, param := range entry.Params {
		if slices.Contains(missing, param.Name()) {
			c.faults.Errorf(pos, "%s needs an argument for %s", entry.FullName(), param.Name()).
				Suggest("add %s = %s to args", param.Name(), exampleArgument(param))
		}
	}
}

func exampleArgument(param ir.Param) string {
	switch {
	case param.Buffer != nil:
		return `"a-buffer"`
	case param.Uniform.Type == ir.Bool:
		return "false"
	case param.Uniform.Type.IsReal():
		return "0.0"
	case param.Name() == frameArgument:
		return strconv.Quote(frameArgument)
	}
	return "0"
}

func (c *checker) bufferArgument(arg *node, param *ir.Buffer, passed []*plan.Buffer) *plan.Buffer {
	if arg.kind != unstable.String {
		c.faults.Errorf(arg.pos, "%s is a buffer, but is given %s", arg.key, arg.kindName()).
			Suggest("name one of [demo.buffers], in quotes")
		return nil
	}
	buffer := c.buffer(arg)
	if buffer != nil && slices.Contains(passed, buffer) {
		c.faults.Errorf(arg.pos, "buffer %s is passed twice, which WebGPU refuses", buffer.Name).
			Suggest("declare a second buffer, and swap the two between frames")
	}
	if sized(buffer) && buffer.Words%2 != 0 && param.Doubled && (param.Atomic || !param.Worded) {
		c.faults.Errorf(arg.pos, "%s has elements of 8 bytes, but buffer %s has %d words, an odd number", arg.key, buffer.Name, buffer.Words).
			Suggest("give it two words for each element")
	}
	return buffer
}

func (c *checker) uniformArgument(arg *node, t ir.Type) plan.Uniform {
	switch {
	case t.IsInt() && arg.kind == unstable.String && arg.text == frameArgument:
		return plan.Uniform{Frame: true}
	case t == ir.I64 && arg.kind == unstable.Integer:
		return plan.Uniform{Value: t.Int(c.integer(arg, math.MinInt64, math.MaxInt64))}
	case t == ir.I32 && arg.kind == unstable.Integer:
		// As in a chapter, a number from 2^31 up is a bit pattern.
		return plan.Uniform{Value: t.Int(c.integer(arg, math.MinInt32, math.MaxUint32))}
	case t.IsReal() && (arg.kind == unstable.Integer || arg.kind == unstable.Float):
		return plan.Uniform{Value: c.real(arg, t)}
	case t == ir.Bool && arg.kind == unstable.Bool:
		return plan.Uniform{Value: ir.FromBool(c.boolean(arg))}
	}
	typeName, fix := "an Integer", `give a whole number, or "frame"`
	if t.IsReal() {
		typeName, fix = "a Real", "give a number"
	} else if t == ir.Bool {
		typeName, fix = "a Boolean", "give true or false"
	}
	c.faults.Errorf(arg.pos, "%s is %s, but is given %s", arg.key, typeName, arg.kindName()).Suggest("%s", fix)
	return plan.Uniform{}
}

func (c *checker) real(arg *node, t ir.Type) ir.Value {
	if arg.kind == unstable.Integer {
		return t.Real(float64(c.integer(arg, math.MinInt64, math.MaxInt64)))
	}
	bits, largest := 32, math.MaxFloat32
	if t == ir.F64 {
		bits, largest = 64, math.MaxFloat64
	}
	x, err := strconv.ParseFloat(arg.text, bits)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		c.faults.Errorf(arg.pos, "%s is not a finite %d-bit Real", arg.text, bits).Suggest("keep within ±%.1e", largest)
	}
	return t.Real(x)
}
