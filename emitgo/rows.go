package emitgo

import (
	"fmt"

	"github.com/codexgen/codexgen/emitgo/internal/cpu"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/lower"
)

// A Width is that by which an entry divides its gid into a row and a column. It is zero if there is none.
type Width struct {
	Fixed   int    // the number, if it is one
	Uniform string // otherwise the parameter that holds it
}

// RowWidth returns the width that the optimiser finds in the entry called Chapter.entry.
// The generated code takes its threads in rows of that length, and it is likely that of a picture.
func RowWidth(program *lower.Program, entry string) (Width, error) {
	for _, c := range program.Chapters {
		for _, e := range c.Entries {
			if e.FullName() == entry {
				return rowWidth(e)
			}
		}
	}
	return Width{}, fmt.Errorf("there is no entry %s", entry)
}

func rowWidth(entry *ir.Entry) (_ Width, err error) {
	defer diag.Recover(&err, entry.Pos)
	fixed, uniform := cpu.RowWidth(entry)
	if uniform != nil {
		return Width{Uniform: uniform.Name}, nil
	}
	return Width{Fixed: fixed}, nil
}
