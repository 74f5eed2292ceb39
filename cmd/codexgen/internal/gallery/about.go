package gallery

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/plan"
	"github.com/codexgen/codexgen/internal/typed"
)

// about returns the first sentence of the last of the user's chapters to have a pass, which as a rule draws.
func about(batch *workspace.Batch, demo *plan.Demo) string {
	for _, pass := range slices.Backward(demo.Passes) {
		chapter := pass.Entry.Chapter
		if slices.ContainsFunc(batch.Source.Chapters, func(c *typed.Chapter) bool { return c.Pos == chapter.Pos }) {
			return firstSentence(chapter.Doc)
		}
	}
	return ""
}

var (
	stop         = regexp.MustCompile(`[.!?]["'”’)]*$`)
	abbreviation = regexp.MustCompile(`^\PL*((\pL\.){2,}|\p{Lu}\.|(?i:al|approx|cf|dr|eq|fig|mr|mrs|prof|st|vs)\.)$`)
	lowerCase    = regexp.MustCompile(`^\p{Ll}`)
)

// firstSentence errs towards too much, which still reads well.
func firstSentence(prose string) string {
	words := strings.Fields(prose)
	for i := 1; i < len(words); i++ {
		if last := words[i-1]; stop.MatchString(last) && !abbreviation.MatchString(last) && !lowerCase.MatchString(words[i]) {
			words = words[:i]
		}
	}
	return strings.Join(words, " ")
}
