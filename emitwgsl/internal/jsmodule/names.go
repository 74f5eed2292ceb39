package jsmodule

import (
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/internal/namer"
)

// A class takes none of JavaScript's own names, nor those of the platform that a module or its declarations use.
// Keywords and the modules' own names need no place here, since they start with a small letter.
var globals = strings.Fields(`
	AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error EvalError
	FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl Iterator
	JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String Symbol
	SyntaxError Temporal TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet
	GPUBuffer GPUBufferBinding GPUCommandEncoder GPUDevice URL`)

// An entry's method takes no name that a chapter's class has, or that the language would call: await calls then.
var members = strings.Fields(`destroy warnings
	constructor hasOwnProperty isPrototypeOf propertyIsEnumerable then toJSON toLocaleString toString valueOf`)

func pascal(name string) string { return namer.Pascal(identifierLetters(name)) }

func camel(name string) string { return namer.Camel(identifierLetters(name)) }

// identifierLetters blanks the few letters that Go takes in an identifier and JavaScript does not.
func identifierLetters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Pattern_Syntax, r) {
			return ' '
		}
		return r
	}, name)
}
