package emitgo

import (
	"fmt"
	"strings"

	"github.com/codexgen/codexgen/emitgo/internal/cpu"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/lower"
)

// Forms returns the names of the optimiser's forms, which [Explain] can print.
func Forms() []string { return append([]string(nil), cpu.Forms...) }

// Explain prints each entry as the optimiser has it, in one of the [Forms]. The text is for
// reading, and may change. The optimiser checks its own work after every pass on the way.
func Explain(program *lower.Program, form string) (string, error) {
	var (
		out    strings.Builder
		faults diag.List
	)
	for _, c := range program.Chapters {
		for _, e := range c.Entries {
			faults.Guard(e.Pos, func() {
				text, err := cpu.Explain(e, form)
				if err != nil {
					text = fmt.Sprintf("none, since %v\n", err)
				}
				fmt.Fprintf(&out, "entry %s\n%s\n", e.FullName(), text)
			})
		}
	}
	return out.String(), faults.Err()
}
