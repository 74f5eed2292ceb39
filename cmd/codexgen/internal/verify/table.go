package verify

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Table has a row for each buffer that a pass stores to, and a column for each subject.
// Its widths are settled first, so that a demo's rows can be shown as soon as they are known.
type Table struct {
	header []string
	widths []int
}

const outcomeWidth = len("FAIL 0.000127% out")

// NewTable returns a table that has room for the trials.
func NewTable(trials []*Trial, subjects []Subject) *Table {
	t := &Table{header: []string{"demo", "pass", "buffer", "tolerance"}}
	for _, title := range t.header {
		t.widths = append(t.widths, len(title))
	}
	for _, trial := range trials {
		for _, c := range slices.Concat(trial.checks...) {
			for i, label := range trial.labels(c) {
				t.widths[i] = max(t.widths[i], utf8.RuneCountInString(label))
			}
		}
	}
	for _, subject := range subjects {
		t.header, t.widths = append(t.header, subject.Name), append(t.widths, outcomeWidth)
	}
	return t
}

func (t *Trial) labels(c check) []string {
	return []string{t.Demo.Name, c.pass.Entry.Name, c.buffer.Name, c.rule()}
}

// Header returns the first line.
func (t *Table) Header() string { return t.line(t.header) }

// Rows returns the lines of one trial. A buffer that its pass only reads has one if it has changed.
func (t *Table) Rows(trial *Trial, outcomes []*Outcome) string {
	var rows strings.Builder
	for _, c := range slices.Concat(trial.checks...) {
		cells, shown := trial.labels(c), c.stored
		for _, outcome := range outcomes {
			worst := outcome.worst[c]
			cells, shown = append(cells, worst.verdict(c.buffer.Words)), shown || worst.failed
		}
		if shown {
			rows.WriteString(t.line(cells))
		}
	}
	return rows.String()
}

func (t tally) verdict(words int) string {
	share := fmt.Sprintf("%.3g%% out", 100*float64(t.far)/float64(words))
	switch {
	case t.failed:
		return "FAIL " + share
	case t.far > 0:
		return share
	case t.order == decided:
		return "order decides"
	case t.order == reordered:
		return "reordered"
	case t.near > 0:
		return "close"
	}
	return "equal"
}

func (t *Table) line(cells []string) string {
	var line strings.Builder
	for i, cell := range cells {
		fmt.Fprintf(&line, "%-*s  ", t.widths[i], cell)
	}
	return strings.TrimRight(line.String(), " ") + "\n"
}
