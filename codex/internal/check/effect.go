package check

import (
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
)

// opening names the definition that starts a program on the host. It is never translated.
const opening = "opening"

// perform charges the effects of using fn to the function around it.
func (b *body) perform(effects []string, fn callee) {
	for _, effect := range effects {
		b.frame.performed++
		if slices.Contains(b.frame.effects, effect) || !b.frame.infers && b.cannotDeclare(effect, fn) {
			continue
		}
		misspelt := func(declared string) bool { return strings.EqualFold(declared, effect) }
		b.frame.effects = append(slices.DeleteFunc(slices.Clone(b.frame.effects), misspelt), effect)
		if !b.frame.infers {
			b.undeclared(effect, fn)
		}
	}
}

// cannotDeclare reports the use of fn if declaring its effect would only lead to a refusal.
func (b *body) cannotDeclare(effect string, fn callee) bool {
	switch {
	case b.sym.name == opening:
		return false
	case fn.sym != nil && fn.sym.refusal != "":
		b.errorf(fn.pos, "%s cannot be translated: %s", fn.name, fn.sym.refusal)
	case effect != "Device":
		b.lacks(effect, fn).Suggest("a kernel has no effect but Device; declare [%s] only if no entry reaches %s", effect, b.frame.name)
	default:
		return false
	}
	return true
}

func (b *body) lacks(effect string, fn callee) *diag.Diagnostic {
	return b.errorf(fn.pos, "%s needs [%s], which %s does not declare", fn.name, effect, b.frame.name)
}

func (b *body) undeclared(effect string, fn callee) {
	declaration := "[" + strings.Join(b.frame.effects, ", ") + "]"
	fault := b.lacks(effect, fn).Suggest("write %s before the result in the signature", declaration)
	if signature := b.sym.signature; signature != nil && signature.Result != nil && signature.Result.Effects == nil && b.sym.def.Result != invalid {
		first := signature.Result.Tokens[0]
		fault.Replace(b.At(first), declaration+" "+first.Value)
	}
}
