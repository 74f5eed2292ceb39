package guess

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

const preamble = `# A starter plan, with a demo for each entry. Save it as codexgen.toml beside the chapters.
#
# Entries that work together belong in one demo, whose passes run in order and share its buffers.
# A demo may also have     swap = [["a", "b"]]   buffers that are exchanged between frames
#                          first, period         where "frame" starts, and when it starts again
# A buffer may also have   file = "start.bin"    its words at the start, or image = "map.png"
# A pass may also have     once = true           to run only before the first frame
`

// Plan spells the demos as a plan, with comments that say what was guessed.
func Plan(demos []Demo) string {
	var out strings.Builder
	out.WriteString(preamble)
	for _, d := range demos {
		if entry := d.Passes[0].Entry; len(entry.Buffers) > plan.MaxPassBuffers {
			fmt.Fprintf(&out, "\n# %s is left out: it takes %d buffers, and WebGPU allows a pass %d.\n",
				quote(entry.FullName()), len(entry.Buffers), plan.MaxPassBuffers)
			continue
		}
		fmt.Fprintf(&out, "\n[[demo]]\nname = %s\n", quote(d.Name))
		if d.Show != nil {
			fmt.Fprintf(&out, "# The size is a guess: %s.\nshow = { pixels = %s, size = [%d, %d] }\n",
				d.Size, quote(d.Show.Buffer.Name), d.Show.Width, d.Show.Height)
		}
		d.writeBuffers(&out)
		d.writePass(&out)
	}
	return out.String()
}

func (d Demo) writeBuffers(out *strings.Builder) {
	out.WriteString("\n[demo.buffers]\n")
	for i, b := range d.Passes[0].Entry.Buffers {
		fmt.Fprintf(out, "%s = { words = %d }", key(d.Buffers[i].Name), d.Buffers[i].Words)
		if b.Loaded {
			out.WriteString(" # read by the entry, and all zeros until it is seeded")
		}
		out.WriteString("\n")
	}
}

func (d Demo) writePass(out *strings.Builder) {
	pass := d.Passes[0]
	fmt.Fprintf(out, "\n[[demo.pass]]\nentry = %s\n", quote(pass.Entry.FullName()))
	switch {
	case d.Show != nil:
		fmt.Fprintf(out, "threads = %d # one for each pixel\n", pass.Threads[0])
	case pass.Entry.Axes:
		fmt.Fprintf(out, "threads = [%d, %d] # a placeholder, as are the sizes of the buffers\nworkgroup = [%d, %d]\n",
			pass.Threads[0], pass.Threads[1], pass.Workgroup[0], pass.Workgroup[1])
	default:
		fmt.Fprintf(out, "threads = %d # a placeholder, as are the sizes of the buffers\n", pass.Threads[0])
	}
	if len(d.Unknown) > 0 {
		fmt.Fprintf(out, "# Placeholders: %s.\n", d.Placeholders())
	}
	var args []string
	for _, param := range pass.Entry.Params {
		args = append(args, key(param.Name())+" = "+d.argument(param))
	}
	fmt.Fprintf(out, "args = { %s }\n", strings.Join(args, ", "))
}

// Placeholders lists the unknown uniforms with their values.
func (d Demo) Placeholders() string {
	var list []string
	for _, v := range d.Unknown {
		list = append(list, v.Name+" = "+d.argument(ir.Param{Uniform: v}))
	}
	return strings.Join(list, ", ")
}

func (d Demo) argument(param ir.Param) string {
	pass := d.Passes[0]
	if param.Buffer != nil {
		return quote(pass.Buffers[slices.Index(pass.Entry.Buffers, param.Buffer)].Name)
	}
	switch u, t := pass.Uniforms[slices.Index(pass.Entry.Uniforms(), param.Uniform)], param.Uniform.Type; {
	case u.Frame:
		return quote("frame")
	case t.IsInt():
		return strconv.FormatInt(u.Value.Int(), 10)
	case t.IsReal():
		return strconv.FormatFloat(u.Value.Real(t), 'f', 1, 64)
	default:
		return strconv.FormatBool(u.Value.Bool())
	}
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return quote(name)
}

// quote returns a TOML string, of which a JSON string is one.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always has an encoding
	return string(quoted)
}
