package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// excerptReach is how many characters of a long line are shown on each side of the caret.
const excerptReach = 100

// Error prints the message, its source line with a caret, the fix and the notes.
func (d *Diagnostic) Error() string {
	var out strings.Builder
	message := d.Message
	if d.Warning {
		message = "warning: " + message
	}
	writeLocated(&out, d.Pos, message)
	if d.Fix != "" {
		fmt.Fprintf(&out, "    fix: %s\n", d.Fix)
	}
	for _, note := range d.Notes {
		writeLocated(&out, note.Pos, "note: "+note.Message)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func writeLocated(out *strings.Builder, pos Pos, message string) {
	if pos.File == nil {
		fmt.Fprintln(out, message)
		return
	}
	line, caret := pos.Excerpt()
	fmt.Fprintf(out, "%s: %s\n    %s\n    %s\n", pos, message, line, caret)
}

// Excerpt returns the line on which p starts, and a line that marks p when printed below it.
func (p Pos) Excerpt() (line, caret string) {
	rest, _, _ := strings.Cut(p.File.Text[p.Start:], "\n")
	rest = strings.TrimRight(rest, "\r")
	const reach = (excerptReach + 2) * utf8.UTFMax // in bytes, so that a huge line is not decoded
	rest = rest[:min(len(rest), reach)]
	before, after := []rune(p.File.Text[max(p.lineStart(), int(p.Start)-reach):p.Start]), []rune(rest)
	marked := len([]rune(rest[:min(len(rest), int(max(p.End-p.Start, 0)))]))
	if len(before) > excerptReach {
		before = append([]rune("…"), before[len(before)-excerptReach:]...)
	}
	if len(after) > excerptReach {
		after, marked = append(after[:excerptReach], '…'), min(marked, excerptReach)
	}
	caret = strings.Repeat(" ", len(before)) + "^" + strings.Repeat("~", max(marked-1, 0))
	return strings.Map(blankControl, string(before)+string(after)), caret
}

// blankControl keeps the caret in line, and a source's escape codes away from the terminal.
func blankControl(r rune) rune {
	if !unicode.IsGraphic(r) {
		return ' '
	}
	return r
}
