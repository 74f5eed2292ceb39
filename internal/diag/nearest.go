package diag

import (
	"iter"
	"strings"
)

// Nearest returns the candidate of which name is most likely a misspelling,
// or "" if none is close. Of equally close ones it returns the first in sorted order.
func Nearest(name string, candidates iter.Seq[string]) string {
	written := []rune(strings.ToLower(name))
	best, least := "", min(len(written)/3, 3)
	for candidate := range candidates {
		meant := []rune(strings.ToLower(candidate))
		if candidate == name || max(len(meant)-len(written), len(written)-len(meant)) > least {
			continue
		}
		if n := edits(written, meant); n < least || n == least && (best == "" || candidate < best) {
			best, least = candidate, n
		}
	}
	return best
}

// DidYouMean suggests the Nearest candidate, if there is one, and returns d.
// If d points at the name and nothing else, the remedy is exact.
func (d *Diagnostic) DidYouMean(name string, candidates iter.Seq[string]) *Diagnostic {
	if nearest := Nearest(name, candidates); nearest != "" {
		d.Suggest("did you mean %s?", nearest)
		if at := d.Pos; at.File != nil && at.File.Text[at.Start:max(at.Start, at.End)] == name {
			d.Replace(at, nearest)
		}
	}
	return d
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func edits(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
