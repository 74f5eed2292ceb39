package emitwgsl

import (
	"maps"
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// supportFuncs holds, by name, the functions that a module gets if it needs them.
// A call of one is never a const-expression, so no compiler can refuse its result.
var supportFuncs = map[string]string{
	"bit_shru": `fn bit_shru(a: i32, count: i32) -> i32 {
  return i32(u32(a) >> u32(count & 31));
}`,
	"bits_to_real": `// WGSL has no literal for an infinity or a NaN.
fn bits_to_real(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}`,
	"half_to_real": `fn half_to_real(bits: i32) -> f32 {
  return unpack2x16float(u32(bits)).x;
}`,
	"int_rem": `// Some drivers get % wrong for a negative operand.
fn int_rem(a: i32, b: i32) -> i32 {
  return select(a - a / b * b, 0, b == 0);
}`,
	"real_atan2": `fn real_atan2(y: f32, x: f32) -> f32 {
  if x == 0.0 {
    return sign(y) * 1.5707964;
  }
  if y == 0.0 {
    return select(0.0f, 3.1415927f, x < 0.0);
  }
  return atan2(y, x);
}`,
	"real_sqrt": `// WGSL may take a root as 1 / inverseSqrt(x), which has no value at zero.
fn real_sqrt(x: f32) -> f32 {
  return select(sqrt(x), 0.0, x <= 0.0);
}`,
	"real_to_int": `// Not every compiler clamps.
fn real_to_int(x: f32) -> i32 {
  return i32(clamp(x, -2147483648.0, 2147483520.0));
}`,
	"real_atan": deferred("atan"),
	"real_cos":  deferred("cos"),
	"real_exp2": deferred("exp2"),
	"real_sin":  deferred("sin"),
	"real_tan":  deferred("tan"),
}

// deferred returns a support function that only calls one of WGSL's own.
func deferred(own string) string {
	return "// For a constant argument, whose result could make a const-expression overflow.\n" +
		"fn real_" + own + "(x: f32) -> f32 {\n  return " + own + "(x);\n}"
}

// A native is what stands in for the body of a built-in function.
type native struct {
	own     string // WGSL's function, if it has the right answers at the edges
	support string // for when it has not, or the argument is constant; empty if the caller sees to both
}

var natives = map[string]native{
	"real-sin":         {"sin", "real_sin"},
	"real-cos":         {"cos", "real_cos"},
	"cordic-sin":       {"sin", "real_sin"},
	"cordic-cos":       {"cos", "real_cos"},
	"cordic-tan":       {"tan", "real_tan"},
	"real-atan":        {"atan", "real_atan"},
	"real-atan2":       {"", "real_atan2"},
	"real-exp2-approx": {"exp2", "real_exp2"},
	"real-approx-exp2": {"exp2", "real_exp2"},
	"half-to-real":     {"", "half_to_real"},

	"km-own-clamp": {own: "clamp"},
	"km-own-exp":   {own: "exp"},
	"km-own-log":   {own: "log"},
	"km-own-log2":  {own: "log2"},
	"km-own-pow":   {own: "pow"},
	"km-own-round": {own: "round"},
	"km-own-tanh":  {own: "tanh"},
}

func nativeOf(f *ir.Func) (native, bool) {
	n, ok := natives[f.Name]
	return n, ok && f.Builtin
}

// claimNatives keeps the chapter from hiding those of WGSL's functions that it calls.
// They are not all reserved, so that a chapter which calls none can have its own log or round.
func (n *names) claimNatives(r *reach) {
	for _, f := range r.Funcs {
		for _, decl := range r.mentions[f] {
			if callee, ok := decl.(*ir.Func); ok && isNative(callee) && n.globals[callee].name == "" {
				if own := natives[callee.Name].own; own != "" && !slices.Contains(prefixed, own) && !slices.Contains(relied, own) {
					n.globals[callee] = global{name: n.scope.Name(own)}
				}
			}
		}
	}
}

// need returns the name of a support function, and sees that the module gets it.
func (m *module) need(name string) string {
	m.support[name] = true
	return name
}

func (m *module) supportCode() {
	for _, name := range slices.Sorted(maps.Keys(m.support)) {
		m.blank()
		m.line(diag.Row(supportFuncs, name))
	}
}
