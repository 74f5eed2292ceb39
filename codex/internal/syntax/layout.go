package syntax

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codexgen/codexgen/internal/diag"
)

// MaxNesting is how many brackets and blocks may be open at once.
const MaxNesting = 256

// closers holds the token that ends each block. A when ends with whatever is around it.
var closers = map[string]string{"(": ")", "[": "]", "{": "}", "act": "end", "if": "else", "let": "in", "for": "in"}

// A layout turns the line breaks, columns and spacing of one declaration into tokens,
// and checks that its blocks are closed.
type layout struct {
	file  *File
	atEOF bool // the declaration is the file's last
	out   []Token
	open  []block
}

// A block is a bracket, act, if, let, for or when that has not ended.
type block struct {
	Token
	joinsLines bool // the innermost of ( and act is a (

	// Of a when.
	armColumn, armLine int  // of its first and its latest arm
	inPattern          bool // between is and ->, where when starts a guard
}

// layOut returns the tokens that the grammar reads, which are valid until the next call.
func (l *layout) layOut(tokens []Token) ([]Token, *diag.Diagnostic) {
	tokens = withoutForeignBody(tokens)
	l.out, l.open = l.out[:0], l.open[:0]
	for i, t := range tokens {
		t.Type = l.classify(t, tokens[i+1:])
		if t.Type == lineBreak {
			l.out = append(l.out, Token{Type: lineBreak, Pos: t.Pos})
		} else if fault := l.add(t); fault != nil {
			return nil, fault
		}
	}
	l.endWhens()
	for len(l.open) > 0 && l.top().Value == "act" && l.atEOF {
		l.file.Diagnostics.Warnf(l.file.At(l.top().Token), "this act is still open at the end of the file").Suggest("close it with end")
		l.out = append(l.out, Token{Type: keyword, Value: "end", Pos: l.top().Pos})
		l.open = l.open[:len(l.open)-1]
	}
	if len(l.open) > 0 {
		return nil, l.unclosed()
	}
	return l.out, nil
}

// withoutForeignBody cuts a body down to one token if it holds a form, such as a handler,
// that no kernel can use and whose syntax is therefore not read.
func withoutForeignBody(tokens []Token) []Token {
	body := slices.IndexFunc(tokens, func(t Token) bool { return t.Value == "=" }) + 1
	for i := body; body > 0 && i+1 < len(tokens); i++ {
		switch t := tokens[i]; t.Value {
		case "trying", "with", "with-timeout", "lazy", "revised":
			if next := tokens[i+1]; startsAtom(next) || next.Value == "{" {
				t.Type = foreign
				return append(tokens[:body:body], t)
			}
		}
	}
	return tokens
}

// classify returns the kind that t has among its neighbours, and ends the line before it if need be.
func (l *layout) classify(t Token, rest []Token) lexer.TokenType {
	if len(l.out) == 0 {
		return t.Type
	}
	follows := func(i int, text string) bool { return i < len(rest) && rest[i].Value == text }
	last := l.out[len(l.out)-1]
	continues := endsAtom(last)
	if continues && last.Pos.Line != t.Pos.Line && (!l.top().joinsLines || t.Type == name && follows(0, "=")) {
		continues = false
		if startsAtom(t) || startsOperand(t) && !l.top().inPattern {
			l.endWhens()
			l.out = append(l.out, Token{Type: lineBreak, Pos: t.Pos})
		}
	}
	switch {
	case t.Value == "-" && continues && len(rest) > 0 && startsAtom(rest[0]) && rest[0].Pos.Offset == t.Pos.Offset+1:
		return negative
	case t.Value == "," && l.top().Value == "{" && (follows(1, ":") || follows(0, "}")):
		return lineBreak
	case t.Value == "=" && len(l.out) > 1 && l.out[len(l.out)-2].Value == ".":
		return operator
	case (t.Type == name || t.Value == "_") && follows(0, "<-"):
		return bound
	case t.Value == "for" && follows(1, "in") && rest[0].Type == name && !continues:
		return keyword
	case t.Value == "deriving" && len(rest) > 0 && rest[0].Type == capital:
		return keyword
	}
	return t.Type
}

// add emits t, opening and closing blocks.
func (l *layout) add(t Token) (fault *diag.Diagnostic) {
	if t.Type == bound && l.out[len(l.out)-1].Value == "let" {
		return diag.Errorf(l.file.At(l.top().Token), "<- takes no let").Suggest("inside act, write %s <- …", t.Value).
			Replace(l.file.Source.Span(l.top().Pos.Offset, t.Pos.Offset), "")
	}
	if t.Type == keyword || t.Type == punctuation {
		switch t.Value {
		case "(", "[", "{", "act", "if", "let", "for":
			fault = l.push(t)
		case "when":
			if !l.top().inPattern {
				fault = l.push(t)
			}
		case ")", "]", "}", "end", "else", "in":
			fault = l.pop(t)
		case "then", ",":
			l.endWhens()
		case "is":
			fault = l.startArm(t)
		case "->":
			l.top().inPattern = false
		}
	}
	l.out = append(l.out, t)
	return fault
}

// top returns the innermost open block, or an empty one.
func (l *layout) top() *block {
	if len(l.open) == 0 {
		return &block{}
	}
	return &l.open[len(l.open)-1]
}

func (l *layout) push(t Token) *diag.Diagnostic {
	if len(l.open) == MaxNesting {
		return diag.Errorf(l.file.At(t), "this is nested more than %d deep", MaxNesting).Suggest("name a part of it with let")
	}
	l.open = append(l.open, block{Token: t, joinsLines: t.Value == "(" || t.Value != "act" && l.top().joinsLines})
	return nil
}

func (l *layout) pop(t Token) *diag.Diagnostic {
	l.endWhens()
	closes := func(b block) bool { return closers[b.Value] == t.Value }
	switch {
	case closes(*l.top()):
		l.open = l.open[:len(l.open)-1]
		return nil
	case slices.ContainsFunc(l.open, closes):
		return l.unclosed()
	case t.Type == keyword && len(l.out) > 0 && slices.Contains([]string{"(", "let"}, l.out[len(l.out)-1].Value):
		return l.file.keywordAsName(t)
	}
	fault := diag.Errorf(l.file.At(t), "there is nothing open for this %s to close", t.Value)
	if t.Value == "end" {
		fault.Suggest("end closes an act, and nothing else; there is no do, and a loop is a definition that calls itself")
	}
	return fault
}

func (l *layout) endWhens() {
	for l.top().Value == "when" {
		l.open = l.open[:len(l.open)-1]
	}
}

// startArm gives an is to the innermost when whose latest arm is on its line or whose first is in its column.
func (l *layout) startArm(is Token) *diag.Diagnostic {
	for when := l.top(); when.Value == "when"; when = l.top() {
		if when.armColumn == 0 {
			when.armColumn = is.Pos.Column
		}
		if when.armColumn == is.Pos.Column || when.armLine == is.Pos.Line {
			when.armLine, when.inPattern = is.Pos.Line, true
			return nil
		}
		l.open = l.open[:len(l.open)-1]
		l.out = append(l.out, Token{Type: outdent, Pos: is.Pos})
	}
	if slices.ContainsFunc(l.open, func(b block) bool { return b.Value == "when" }) {
		return l.unclosed()
	}
	return diag.Errorf(l.file.At(is), "no when is open for an arm that starts here").Suggest("put is in the column of the first arm; %s", proseFix)
}

func (l *layout) unclosed() *diag.Diagnostic {
	opener := l.top().Token
	fault := diag.Errorf(l.file.At(opener), "this %s has no %s", opener.Value, closers[opener.Value])
	switch opener.Value {
	case "if":
		return fault.Suggest("every if needs an else; add one, such as else 0")
	case "let":
		if opener == l.out[0] {
			return diag.Errorf(fault.Pos, "a declaration takes no let").Suggest("start with its name")
		}
		return fault.Suggest("write let name = value in …; inside act, name <- value needs no in")
	}
	return fault.Suggest("add the missing %s", closers[opener.Value])
}

func startsAtom(t Token) bool {
	return t.Type == name || t.Type == capital || t.Type == literal || t.Value == "(" || t.Value == "[" || t.Value == "act" || t.Value == "_"
}

func endsAtom(t Token) bool {
	return t.Type == name || t.Type == capital || t.Type == literal || t.Value == ")" || t.Value == "]" || t.Value == "}" || t.Value == "end"
}

// startsOperand reports whether t starts a form that is an operand but not an argument.
func startsOperand(t Token) bool {
	return t.Value == "if" || t.Value == "let" || t.Value == "when" || t.Value == "not" || t.Value == `\`
}
