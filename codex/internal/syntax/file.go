// Package syntax reads the text of a chapter.
//
// Columns split the text into headers, prose and declarations. Each declaration is then scanned,
// laid out and parsed by itself, so a fault in one neither hides nor causes a fault in another.
package syntax

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codexgen/codexgen/internal/diag"
)

// MaxTokens is how many tokens one declaration may have. It bounds the depth of its tree.
const MaxTokens = 100_000

// A File is a parsed chapter.
type File struct {
	Source      *diag.File
	Title       string
	TitlePos    diag.Pos
	Prose       string
	Page        diag.Pos // a footer that tells of other pages, if there is one
	Decls       []*Decl
	Diagnostics diag.List

	code []codeLine
}

// At returns the position of a token.
func (f *File) At(t Token) diag.Pos { return f.Source.Span(t.Pos.Offset, t.Pos.Offset+len(t.Value)) }

// Over returns the position of a production.
func (f *File) Over(s Span) diag.Pos { return f.At(s.Tokens[0]).To(f.At(s.Tokens[len(s.Tokens)-1])) }

// A draft is a declaration that has been scanned but not parsed.
type draft struct {
	tokens         []Token
	fault          *diag.Diagnostic
	prose, section string
	open           bool // a deeper line continues it
	asides         []aside
	indent         int  // of its latest line
	sagging        bool // its fault is a line that should have been deeper
}

// A reader sorts the lines of a file.
type reader struct {
	*File
	current draft
	layout  layout
	prose   []string
	section string
	inBody  bool // past the first section or definition
}

var (
	pageFooter = regexp.MustCompile(`^Page \d+( of \d+)?$`)
	signature  = regexp.MustCompile(`^ +[\pL_][\pL\d_-]* : [A-Z\[(]`)
	valueHead  = regexp.MustCompile(`^[a-z][a-z-]*( *\( *[\pL\d_-]+ *\))* *[:=]([^:=]|$)`)
	head       = regexp.MustCompile(`^(\p{Lu}|cites |effect |[\pL\d_-]+( *\([^()]*\))* *[:=][^=]?)`)
)

// Parse reads a chapter. Its faults are in the Diagnostics of the result.
func Parse(source *diag.File) *File {
	file := &File{Source: source}
	r := reader{File: file, layout: layout{file: file}}
	if !strings.Contains(source.Text, "Chapter:") {
		r.missingTitle()
		return r.File
	}
	if text := strings.TrimSpace(source.Text); strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		r.Diagnostics.Errorf(source.Span(0, 0), "the lines of this file end in a carriage return alone").
			Suggest("save it with LF or CRLF line ends")
		return r.File
	}
	if start := strings.Index("\n"+source.Text, "\n"+conflictMarker); start >= 0 {
		r.Diagnostics.Errorf(source.Span(start, start+len(conflictMarker)), "a merge conflict starts here").
			Suggest("keep the lines that you want, and remove git's markers")
		return r.File
	}
	offset, number := 0, 1
	for line := range strings.Lines(source.Text) {
		r.readLine(strings.TrimRight(line, " \t\r\n"), offset, number)
		offset, number = offset+len(line), number+1
	}
	if r.Title == "" {
		r.missingTitle()
	}
	r.layout.atEOF = true
	r.finish()
	return r.File
}

const conflictMarker = "<<<<<<<"

func (r *reader) missingTitle() {
	r.Diagnostics.Errorf(r.Source.Span(0, 0), "the chapter has no title").Suggest("start the file with a line such as Chapter: Ripples")
}

func (r *reader) readLine(line string, offset, number int) {
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	pos := r.Source.Span(offset+indent, offset+len(line))
	switch {
	case text == "":
		r.addProse("")
	case indent == 1 && (!strings.Contains(text, "->") || !signature.MatchString(line)):
		r.addProse(text)
		if d := &r.current; d.open && len(d.tokens) > 0 {
			d.asides = append(d.asides, aside{text, pos, number, d.indent, len(d.tokens)})
		}
	case indent == 0 && text[0] != '\t':
		r.readHeader(text, pos)
	case indent == 2 && definesKeyword(text):
		r.startDecl(text)
		r.noteCode(offset)
		_, size := scanToken(text)
		r.current.fault = r.keywordAsName(Token{Value: text[:size], Pos: lexer.Position{Offset: int(pos.Start)}})
	case indent == 2 && r.sags(text):
		r.noteCode(offset)
		r.current.sagging = true
		r.current.fault = cmp.Or(r.current.fault, diag.Errorf(pos, "this line continues the one above, but starts where a declaration does").Suggest(indentFix))
	case indent == 2 && !r.closesBlock(text):
		r.startDecl(text)
		r.scan(line, offset, number)
	case indent != 1 && r.current.open && !r.afterCite():
		r.prose = nil
		r.scan(line, offset, number)
	case text[0] == '\t':
		r.startDecl(text)
		r.scan(line, offset, number)
	case signature.MatchString(line):
		r.Diagnostics.Warnf(pos, "this line is read as prose").Suggest("a declaration starts after exactly two spaces")
	default:
		r.addProse(line[1:])
	}
}

// definesKeyword reports whether a line starts as a signature or an equation does, but with a keyword.
func definesKeyword(text string) bool {
	_, size := scanToken(text)
	return reserved[text[:size]] != 0 && valueHead.MatchString(text)
}

// closesBlock reports whether a line in column 3 nevertheless continues a declaration.
func (r *reader) closesBlock(text string) bool {
	_, size := scanToken(text)
	return r.current.open && (text[:size] == "end" || strings.ContainsAny(text[:1], ")]}\t"))
}

// sags reports whether a line in column 3 was meant to continue the declaration above.
func (r *reader) sags(text string) bool {
	d := r.current
	if !d.open || len(d.tokens) == 0 || unread[d.tokens[0].Value] || r.closesBlock(text) {
		return false
	}
	_, size := scanToken(text)
	last := d.tokens[len(d.tokens)-1]
	unfinished := d.fault == nil && (last.Type == operator || slices.Contains(valueLeads, last.Value))
	return slices.Contains([]string{"in", "then", "else", "is"}, text[:size]) || (unfinished || d.sagging) && !head.MatchString(text)
}

// afterCite reports whether the current declaration is a whole cite, below which prose may be indented.
func (r *reader) afterCite() bool {
	tokens := r.current.tokens
	return len(tokens) > 0 && tokens[0].Value == "cites" && (tokens[len(tokens)-1].Type == capital || tokens[len(tokens)-1].Value == ")")
}

func (r *reader) readHeader(text string, pos diag.Pos) {
	r.current.open = false
	word, title, _ := strings.Cut(text, ":")
	title = strings.TrimSpace(title)
	switch {
	case word == "Chapter" && r.Title != "":
		r.Diagnostics.Errorf(pos, "a file holds one chapter").Note(r.TitlePos, "the first is here")
	case word == "Chapter":
		pos.Start = pos.End - int32(len(title))
		r.Title, r.TitlePos = title, pos
	case word == "Section":
		r.endPreamble()
		r.section, r.prose = title, nil
	case strings.EqualFold(word, "Chapter") || strings.EqualFold(word, "Section"):
		fault := r.Diagnostics.Errorf(pos, "a header is spelt Chapter: or Section:").Suggest("write one capital, and then small letters")
		pos.End = pos.Start + int32(len(word))
		if word != text {
			fault.Replace(pos, strings.ToUpper(word[:1])+strings.ToLower(word[1:]))
		}
	case pageFooter.MatchString(text):
		if text != "Page 1" && text != "Page 1 of 1" {
			r.Page = pos
		}
	default:
		r.finish()
		r.noteCode(int(pos.Start))
		r.current.fault = diag.Errorf(pos, "only Chapter:, Section: and Page start in column 1").
			Suggest("indent prose by one space, and a declaration by two")
		r.current.tokens, _ = r.scanLine(r.current.tokens, text, int(pos.Start), 0)
	}
}

func (r *reader) addProse(text string) {
	if text != "We say:" && (text != "" || len(r.prose) > 0 && r.prose[len(r.prose)-1] != "") {
		r.prose = append(r.prose, text)
	}
}

func (r *reader) takeProse() string {
	prose := strings.TrimSpace(strings.Join(r.prose, "\n"))
	r.prose = nil
	return prose
}

// endPreamble gives the chapter the prose that stands before its first section or definition.
func (r *reader) endPreamble() {
	if !r.inBody {
		r.Prose, r.inBody = r.takeProse(), true
	}
}

func (r *reader) startDecl(text string) {
	r.finish()
	if !strings.HasPrefix(text, "cites ") {
		r.endPreamble()
		r.current.prose = r.takeProse()
	}
}

func (r *reader) scan(line string, offset, number int) {
	r.noteCode(offset)
	d := &r.current
	if d.fault != nil {
		return
	}
	d.tokens, d.fault = r.scanLine(d.tokens, line, offset, number)
	d.indent = skip(line, 0, " ")
	if len(d.tokens) > MaxTokens {
		d.fault = diag.Errorf(r.At(d.tokens[0]), "this declaration has more than %d tokens", MaxTokens).
			Suggest("split it, or pass its data in a buffer")
	}
}

// finish parses the current declaration, and starts another in the same memory.
func (r *reader) finish() {
	d := r.current
	r.current = draft{tokens: d.tokens[:0], section: r.section, open: true}
	var decl *Decl
	switch {
	case len(d.tokens) > 0 && unread[d.tokens[0].Value]:
		return
	case len(d.tokens) > 0 && d.fault == nil:
		decl, d.fault = r.parseDecl(d.tokens)
	}
	if d.fault != nil {
		r.Diagnostics = append(r.Diagnostics, d.fault)
		if len(d.tokens) > 0 {
			decl = &Decl{Broken: declaredNames(d.tokens)}
		}
	}
	if decl != nil {
		decl.Prose, decl.Section, decl.Strays = d.prose, d.section, r.strays(d)
		r.Decls = append(r.Decls, decl)
	}
}

// declaredNames guesses what a faulty declaration was to name: its first word, and any constructors.
func declaredNames(tokens []Token) []Token {
	names := []Token{tokens[0]}
	for i, t := range tokens[1:] {
		if tokens[0].Type == capital && tokens[i].Value == "|" && t.Type == capital {
			names = append(names, t)
		}
	}
	return names
}

// unread holds the keywords that start a declaration of which no kernel can use anything.
var unread = map[string]bool{
	"grounds": true, "quotes": true, "trusting": true, "class": true, "instance": true, "claim": true, "proof": true, "qed": true,
}
