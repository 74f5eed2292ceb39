package output

import (
	"bytes"
	"regexp"
)

// marker matches a line that git puts round the sides of a conflict. An attribute may make it longer.
var marker = regexp.MustCompile(`^\x{FEFF}?(?:<{7,}|\|{7,}|={7,}|>{7,})(?: |\n|\z)`)

// sides returns a file as it would be with each conflict settled for our side, and for theirs.
func sides(data []byte) (ours, theirs []byte) {
	if !bytes.Contains(data, []byte("<<<<<<<")) {
		return data, data
	}
	var open []byte // the latest marker of each conflict that the line is in, outermost first
	for line := range bytes.Lines(data) {
		switch mark := bytes.TrimPrefix(marker.Find(line), []byte("\uFEFF")); {
		case len(mark) > 0 && mark[0] == '<':
			open = append(open, '<')
		case len(mark) > 0 && len(open) > 0 && mark[0] == '>':
			open = open[:len(open)-1]
		case len(mark) > 0 && len(open) > 0:
			open[len(open)-1] = mark[0]
		default:
			if len(bytes.Trim(open, "<")) == 0 {
				ours = append(ours, line...)
			}
			if len(bytes.Trim(open, "=")) == 0 {
				theirs = append(theirs, line...)
			}
		}
	}
	return ours, theirs
}
