package check

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/internal/diag"
)

// No time is spent on guessing a name past these.
const (
	maxSuggestions = 100 // faults in the chapter
	maxGuessed     = 200 // bytes in the name
)

// undefined reports a name that lookup did not find. Others are the further names in scope.
func (ch *Chapter) undefined(in space, name string, pos diag.Pos, others []string) *diag.Diagnostic {
	fault := ch.errorf(pos, "%s is not defined", name)
	if ch.Page.File != nil {
		fault.Note(ch.Page, "it may be on another page: a chapter is read from one file, so put its pages together under one title")
	}
	for _, cite := range ch.Cites {
		if cite.Chapter == nil {
			fault.Note(ch.Over(cite.Span), "it may be in this chapter, which was not found beside this one or in a folder %s, here or further up the repository", cite.Quire)
		} else if cite.Chapter.Title == "" {
			fault.Note(ch.Over(cite.Span), "it may be in this chapter, but %s could not be read as one", cite.Chapter.Source.Path)
		}
	}
	if sym := ch.builtin(in, name); sym != nil {
		ch.pointTo(fault, sym)
		return fault
	}
	if len(ch.Diagnostics) > maxSuggestions || len(name) > maxGuessed {
		return fault
	}
	for _, from := range slices.AppendSeq(ch.sources(), maps.Values(ch.library.Gpu)) {
		for declared := range in(from) {
			if ch.exported(from, in, declared) != nil && isSlip(name, declared) {
				others = append(others, declared)
			}
		}
	}
	nearest := diag.Nearest(name, slices.Values(others))
	fault.DidYouMean(name, slices.Values(others))
	if sym := ch.builtin(in, nearest); sym != nil && ch.peek(in, nearest) == nil {
		ch.pointTo(fault, sym)
	}
	return fault
}

// undefinedValue reports a name, and sees whether it is another language's, or a subtraction written without spaces.
func (b *body) undefinedValue(name string, pos diag.Pos) {
	var locals []string
	if len(b.Diagnostics) <= maxSuggestions {
		locals = slices.Collect(maps.Keys(b.locals))
	}
	fault := b.undefined(values, name, pos, locals)
	// A near name is the better guess for a constructor, and wherever only capitals or hyphens differ.
	respelt := fault.Edits != nil && (unicode.IsUpper(rune(name[0])) || squeeze(fault.Edits[0].Text) == squeeze(name))
	if c, ok := findCounterpart(name); ok && !respelt && b.builtin(values, name) == nil {
		b.suggestCounterpart(fault, c, pos)
	}
	isValue := func(part string) bool {
		return strings.Trim(part, "0123456789") == "" || b.locals[part] != nil || b.values[part] != nil
	}
	for i, r := range name {
		if r == '-' && isValue(name[:i]) && isValue(name[i+1:]) {
			// There is no edit, since an argument or an operand of * would also need brackets.
			fault.Suggest("%s is read as one name; to subtract, write %s - %s", name, name[:i], name[i+1:])
		}
	}
	if sym := b.types[name]; sym != nil && sym.ctor != nil {
		fault.Suggest("build a record with %s { field = value }", name)
	}
}

// suggestCounterpart says what to write for the name at pos.
func (ch *Chapter) suggestCounterpart(fault *diag.Diagnostic, c counterpart, pos diag.Pos) {
	sym := ch.builtin(values, c.ours)
	if c.advice != "" {
		fault.Suggest("%s", c.advice)
	} else {
		fault.Suggest("write %s", c.ours).Replace(pos, c.ours)
	}
	if sym != nil {
		ch.pointTo(fault, sym)
	}
}

// pointTo completes a remedy that relies on a built-in symbol: it adds the cite, or admits that the symbol is refused.
func (ch *Chapter) pointTo(fault *diag.Diagnostic, sym *symbol) {
	if sym.refusal != "" {
		fault.Suggest("Codex has %s, but that cannot be translated: %s", sym.name, sym.refusal)
		return
	}
	if ch.peek(values, sym.name) != nil {
		return
	}
	cite := "cites Gpu chapter " + sym.chapter.Title
	exact := fault.Fix == "" || fault.Edits != nil
	if fault.Fix == "" {
		fault.Fix = "add below the title: " + cite
	} else {
		fault.Fix += " (it needs " + cite + " below the title)"
	}
	if title := ch.TitlePos; exact && title.File != nil {
		newline := "\n"
		if rest, _, _ := strings.Cut(title.File.Text[title.End:], "\n"); strings.HasSuffix(rest, "\r") {
			newline = "\r\n"
		}
		fault.Replace(after(title), newline+"  "+cite)
	}
}

// after returns the empty span at the end of pos.
func after(pos diag.Pos) diag.Pos { return pos.File.Span(int(pos.End), int(pos.End)) }

// builtin returns the symbol of a built-in chapter that ch could see, whether it cites that or not.
func (ch *Chapter) builtin(in space, name string) *symbol {
	for _, from := range ch.library.Gpu {
		if sym := ch.exported(from, in, name); sym != nil {
			return sym
		}
	}
	return ch.exported(ch.library.Prelude, in, name)
}

// shortWord is the length up to which one other letter makes another word: min and mix, sin and sinh.
const shortWord = 4

// isSlip reports whether written may be a slip of the hand for a declared name, and not the name of
// something else. The words that the two share count for nothing, or real-log would be near real-cos.
func isSlip(written, declared string) bool {
	if max(len(written)-len(declared), len(declared)-len(written)) > shortWord {
		return false
	}
	return squeeze(written) == squeeze(declared) || slices.EqualFunc(words(written), words(declared), func(w, d string) bool {
		if len(d) > shortWord && !strings.ContainsAny(d, "0123456789") {
			return w == d || diag.Nearest(w, slices.Values([]string{d})) != ""
		}
		for i := range len(d) {
			if w == d[:i]+d[i+1:] || w == d[:i+1]+d[i:] || i > 0 && w == d[:i-1]+d[i:i+1]+d[i-1:i]+d[i+1:] {
				return true // A letter is dropped, doubled, or swapped with its neighbour.
			}
		}
		return w == d
	})
}
