package check

import (
	"regexp"
	"strings"
	"sync"
)

// A counterpart is what Codex has for a name that other languages define.
type counterpart struct {
	names  string // as [stem] leaves them
	ours   string // the built-in name that does the same, or that the advice relies on
	advice string // empty if ours does the same
}

const loopFix = "a loop is a definition that calls itself as its last step"

// Whether ours needs a cite, or cannot be translated, is found in the built-in chapters.
var counterparts = []counterpart{
	{names: "true", ours: "True"},
	{names: "false", ours: "False"},
	{names: "return", advice: "the last statement of an act is its value, so leave out return"},
	{names: "do", advice: "put statements between act and end"},
	{names: "while for loop", advice: loopFix},
	{names: "print printf println puts", advice: "a kernel has no console; codexgen trace prints the values of one thread"},

	{names: "int toint i32", ours: "real-to-int"},
	{names: "float fromint f32 inttoreal toreal", ours: "real-from-int"},
	{names: "mod", ours: "int-mod", advice: "write int-mod a b"},
	{names: "rem", ours: "int-rem", advice: "write int-rem a b"},
	{names: "div intdiv", advice: "write a / b"},
	{names: "abs fabs intabs", ours: "abs"},
	{names: "min fmin intmin", ours: "min"},
	{names: "max fmax intmax", ours: "max"},
	{names: "neg", ours: "negate"},
	{names: "clamp", ours: "real-clamp", advice: "write real-clamp x low high, or int-clamp n low high"},
	{names: "intclamp", ours: "int-clamp"},
	{names: "saturate", ours: "real-clamp", advice: "write real-clamp x 0.0 1.0"},
	{names: "sign", advice: "there is no sign function; compare with zero"},
	{names: "mix lerp", ours: "real-mix"},
	{names: "smoothstep", ours: "real-smoothstep"},
	{names: "hash", ours: "int-hash"},
	{names: "rand random", ours: "random-real", advice: "write random-real seed index, or random-int seed index count"},
	{names: "sqr square", advice: "write x * x"},
	{names: "shl", ours: "bit-shl"},
	{names: "shr", ours: "bit-shr", advice: "write bit-shr a n, or bit-shru a n to fill with zeros"},

	{names: "floor", ours: "real-floor"},
	{names: "ceil ceiling", ours: "real-ceil"},
	{names: "round rint roundeven", ours: "real-round"},
	{names: "trunc truncate", ours: "real-to-int", advice: "real-to-int rounds towards zero, and gives an Integer"},
	{names: "fract frac", ours: "real-fract"},
	{names: "fmod realmod realrem", ours: "real-floor", advice: "Reals have no remainder; x - y * real-floor (x / y) has the sign of y"},

	{names: "sqrt", ours: "real-sqrt"},
	{names: "rsqrt inversesqrt", ours: "real-sqrt", advice: "write 1.0 / real-sqrt x"},
	{names: "hypot", ours: "real-sqrt", advice: "write real-sqrt (x * x + y * y)"},
	{names: "pi", ours: "dm-pi"},
	{names: "sin", ours: "real-sin"},
	{names: "cos", ours: "real-cos"},
	{names: "tan", ours: "cordic-tan"},
	{names: "atan", ours: "real-atan"},
	{names: "atan2", ours: "real-atan2"},
	{names: "asin", ours: "real-atan2", advice: "there is no arc sine; write real-atan2 x (real-sqrt (1.0 - x * x))"},
	{names: "acos", ours: "real-atan2", advice: "there is no arc cosine; write real-atan2 (real-sqrt (1.0 - x * x)) x"},

	{names: "exp2", ours: "real-exp2-approx"},
	{names: "exp", ours: "real-exp"},
	{names: "tanh", ours: "real-tanh"},
	{names: "sinh cosh", ours: "real-exp", advice: "these are half the difference, and half the sum, of real-exp x and real-exp (-x)"},
	{names: "asinh acosh atanh", ours: "real-log", advice: "there are no inverse hyperbolic functions; build them from real-log"},
	{names: "log ln", ours: "real-log"},
	{names: "log2", ours: "real-log2"},
	{names: "log10", ours: "real-log", advice: "write real-log x * 0.4342944819032518"},
	{names: "log1p", ours: "real-log", advice: "write real-log (1.0 + x)"},
	{names: "pow power", ours: "real-pow", advice: "write a ^ n for Integers, or real-pow x y"},
	{names: "intpow", advice: "write a ^ n"},

	{names: "barrier syncthreads workgroupbarrier", ours: "sync-threads"},
	{names: "atomicadd", ours: "device-atomic-add"},
	{names: "atomicexchange atomicexch", ours: "device-atomic-exchange"},
	{names: "atomiccas atomiccompareexchange atomiccompareexchangeweak", ours: "device-atomic-cas"},
	{
		names:  "atomicsub atomicinc atomicdec atomicmin atomicmax atomicand atomicor atomicxor",
		advice: "Codex has device-atomic-add and device-atomic-exchange; for any other, loop until device-atomic-cas gives the word that you expected",
	},
}

var counterpartsByName = sync.OnceValue(func() map[string]counterpart {
	byName := map[string]counterpart{}
	for _, c := range counterparts {
		for name := range strings.FieldsSeq(c.names) {
			byName[name] = c
		}
	}
	return byName
})

// findCounterpart knows real-log, device_atomic_add, atomicAdd and logf as well as log.
func findCounterpart(name string) (c counterpart, found bool) {
	for _, key := range []string{squeeze(name), stem(name), strings.TrimSuffix(squeeze(name), "f")} {
		if c, found = counterpartsByName()[key]; found {
			break
		}
	}
	return c, found
}

var affixes = regexp.MustCompile(`^((real|approx|math|cordic|dm|device|block)[-_])+|-approx$`)

// stem returns a name without the words that only say which family it is of.
func stem(name string) string { return squeeze(affixes.ReplaceAllString(strings.ToLower(name), "")) }

// squeeze returns a name in small letters, with nothing between its words.
func squeeze(name string) string { return strings.Join(words(name), "") }

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' })
}
