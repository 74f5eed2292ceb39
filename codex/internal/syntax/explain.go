package syntax

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
)

const (
	proseFix  = "prose starts after exactly one space"
	indentFix = "indent a line that continues the one above by more than two spaces"
	ifFix     = "write if … then … else if … then … else …, with no braces and no end"
)

// A stop is where the grammar could go no further in a declaration.
type stop struct {
	*File
	before  []Token // not empty
	last, t Token   // the last that fitted, and the first that did not
}

// explain says why the grammar stopped at tokens[i], which may be their end.
func (f *File) explain(tokens []Token, i int) *diag.Diagnostic {
	switch first := tokens[0]; {
	case i == 0:
		return diag.Errorf(f.At(first), "a declaration cannot start with %s", first.Value).Suggest(indentFix)
	case first.Value == "cites":
		return diag.Errorf(f.At(tokens[min(i, len(tokens)-1)]), "this is not a cite").
			Suggest("name a quire and a chapter: cites Gpu chapter DeviceMath")
	case i == len(tokens):
		return diag.Errorf(f.At(tokens[i-1]), "the declaration is unfinished after %s", tokens[i-1].Value).Suggest(indentFix)
	}
	s := stop{f, tokens[:i], tokens[i-1], tokens[i]}
	switch {
	case s.t.Type == lineBreak || s.t.Type == outdent:
		return s.lineFault()
	case s.t.Type == keyword && (s.last.Value == "let" || s.last.Value == "(" && !s.follows("=")), s.keywordForName():
		return f.keywordAsName(s.t)
	case tokens[0].Type == capital:
		return s.typeFault()
	case !s.follows("="):
		return s.headFault()
	}
	return s.bodyFault()
}

func (s stop) errorf(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(s.At(s.t), format, args...)
}

func (s stop) misplaced() *diag.Diagnostic {
	if s.last.Type == lineBreak {
		return s.errorf("a line cannot start with %s here", s.t.Value)
	}
	return s.errorf("%s cannot follow %s here", s.t.Value, s.last.Value)
}

// follows reports whether the text stands anywhere before the stop.
func (s stop) follows(text string) bool { return has(s.before, text) }

// keywordForName reports whether the stop is at a keyword that stands as a value or a field would.
func (s stop) keywordForName() bool {
	clause := endsAtom(s.last) && slices.Contains([]string{"between", "where", "with"}, s.t.Value)
	return isSeldomKeyword(s.t) && s.follows("=") && !clause
}

// inPattern reports whether the stop is between an is and its guard or arrow.
func (s stop) inPattern() bool {
	for _, t := range slices.Backward(s.before) {
		if t.Value == "is" || t.Value == "when" || t.Value == "->" {
			return t.Value == "is"
		}
	}
	return false
}

// prior returns the token before the last.
func (s stop) prior() Token { return s.before[max(len(s.before)-2, 0)] }

func (s stop) lineFault() *diag.Diagnostic {
	fault := s.errorf("this line neither continues the one above nor starts a declaration")
	if !s.follows("=") {
		return fault.Suggest("a declaration starts after exactly two spaces, and prose after one")
	}
	return fault.Suggest("put statements between act and end, and brackets around a call that spans lines; %s", proseFix)
}

// typeFault explains a stop in a declaration that starts with a capital.
func (s stop) typeFault() *diag.Diagnostic {
	switch first := s.before[0]; {
	case len(s.before) == 1 && s.t.Value == ":" && (first.Value == "Section" || first.Value == "Chapter"):
		return diag.Errorf(s.At(first), "%s: starts in column 1", first.Value).Suggest("remove the spaces before it").
			Replace(s.Source.Span(first.Pos.Offset-first.Pos.Column+1, first.Pos.Offset), "")
	case s.last.Value == "=" && s.t.Value == "(":
		return s.errorf("a type has no aliases").Suggest("declare a record, or start the name of a value with a small letter")
	case len(s.before) == 1 && s.t.Value == ":" || s.last.Value == "=":
		return diag.Errorf(s.At(first), "%s starts with a capital, so it is the name of a type", first.Value).
			Suggest("start the name of a value with a small letter")
	case s.follows("="):
		return s.misplaced().Suggest("write Dot = record { u : Real, v : Real } or Lamp = | Off | Dim (Integer)")
	default:
		return diag.Errorf(s.At(first), "this line is read as the declaration of a type, and is not one").Suggest(proseFix)
	}
}

// headFault explains a stop in a signature or on the left side of an equation.
func (s stop) headFault() *diag.Diagnostic {
	switch first := s.before[0]; {
	case s.t.Value == "->" && s.follows("->"):
		return s.errorf("a type has only one arrow").Suggest("separate the parameters with commas: A, B -> C")
	case s.t.Value == "::":
		return s.misplaced().Suggest("a signature has one colon").Replace(s.At(s.t), ":")
	case s.follows(":"):
		return s.misplaced().Suggest("a signature reads: %s : Integer, Real -> [Device] Integer", first.Value)
	case s.t.Value == ":":
		return s.errorf("a parameter has no type of its own").Suggest("give the types on the line above: %s : Integer, Real -> Integer", first.Value)
	default:
		return s.misplaced().Suggest("each parameter has its own brackets: %s (a) (b) = …; %s", first.Value, proseFix)
	}
}

func (s stop) bodyFault() *diag.Diagnostic {
	switch t, last := s.t, s.last; {
	case s.prior().Value == "let" && t.Value == ":":
		return s.errorf("a let takes no type").Suggest("write let %s = …", last.Value)
	case s.prior().Value == "let" && (t.Value == "(" || t.Type == name):
		return s.errorf("a let takes no parameters").Suggest(`define %s by itself, or write let %[1]s = \x -> …`, last.Value)
	case startsOperand(t) && endsAtom(last):
		return s.errorf("%s cannot be an argument as it stands", t.Value).Suggest("put brackets around it")
	case t.Value == "=" && endsAtom(last):
		return s.equalsFault()
	case (t.Type == bound || t.Value == "<-") && !s.follows("act"):
		return s.errorf("<- binds a name only inside an act").Suggest("put the statements between act and end; to compare, write a < -b")
	case t.Value == "<-" && last.Value == ")":
		return s.errorf("<- binds one name").Suggest("take a tuple apart on the next line: let (a, b) = pair in …")
	case t.Type == bound || t.Value == "<-":
		return s.errorf("<- binds a name only at the start of a line").Suggest("to compare with a negative number, write a < -b")
	case t.Value == "else" && endsAtom(last):
		return s.errorf("this else comes before any then").Suggest(ifFix)
	case t.Value == "then" && endsAtom(last):
		return s.errorf("this then has no if of its own").Suggest(ifFix)
	case t.Value == "{" && s.follows("if"):
		return s.misplaced().Suggest(ifFix)
	case t.Value == "{":
		return s.misplaced().Suggest("braces are for records; put statements between act and end")
	case t.Value == "=>" && s.inPattern():
		return s.misplaced().Suggest("write ->").Replace(s.At(t), "->")
	case t.Value == "=>":
		return s.misplaced().Suggest("write ->, or >= to compare")
	case t.Value == "." && !endsAtom(last):
		return s.errorf("a number cannot start with a dot").Suggest("write a 0 before it").Replace(s.At(t), "0.")
	case last.Value == "is" && t.Value == "-":
		return s.errorf("a pattern cannot be negative").Suggest("use a guard: is n when n == -1")
	case s.inPattern() && (startsAtom(t) || t.Value == ","):
		return s.misplaced().Suggest("an arm reads: is Tint (a) (b) -> …, with each field in its own brackets")
	case last.Type == operator || slices.Contains(valueLeads, last.Value):
		return s.errorf("a value is missing between %s and %s", last.Value, t.Value)
	}
	return s.misplaced()
}

// valueLeads holds what a value must follow, as it must an operator.
var valueLeads = []string{"=", "<-", "->", "if", "then", "else", "in", "act"}

// equalsFault explains a = that follows a value.
func (s stop) equalsFault() *diag.Diagnostic {
	switch prior := s.prior(); {
	case s.last.Value == "]":
		return s.errorf("a buffer is not written with brackets").Suggest("write device-store buffer index value")
	case s.last.Type == name && (prior.Type == lineBreak || prior.Value == "act"):
		return s.errorf("a statement binds a name with <-, not with =").Suggest("write %s <- …", s.last.Value).Replace(s.At(s.t), "<-")
	}
	return s.errorf("= cannot stand here").Suggest("compare with ==, or name a value with let … in")
}

func (f *File) keywordAsName(t Token) *diag.Diagnostic {
	return diag.Errorf(f.At(t), "%s is a keyword, so it cannot be a name", t.Value).Suggest("choose another name")
}
