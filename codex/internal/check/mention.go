package check

import (
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/typed"
)

// A mention is a name as the checker has resolved it. [Survey] reads them.
type mention struct {
	pos diag.Pos
	of  any // a symbolUse, localUse, binding, fieldUse or *typed.TypeParam
}

type (
	symbolUse struct {
		in  space
		sym *symbol // nil if there is none
	}

	// A localUse is any name of a value in a body.
	localUse struct {
		local     *typed.Local // nil if the name is not of one
		innermost *typed.Local // of those in scope
	}

	binding struct {
		typ   typed.Type // with its units, which the Local will lose
		outer *typed.Local
	}

	fieldUse struct{ record *typed.Ctor }
)

func (ch *Chapter) mention(pos diag.Pos, of any) { ch.mentions = append(ch.mentions, mention{pos, of}) }

// innermost returns the latest local that is in scope, or nil.
func (b *body) innermost() *typed.Local {
	if len(b.hidden) == 0 {
		return nil
	}
	return b.locals[b.hidden[len(b.hidden)-1].name]
}
