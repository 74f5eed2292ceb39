// Package syntax reads the text of a chapter.
//
// Columns split the text into headers, prose and declarations. Each declaration is then scanned,
// laid out and parsed by itself, so a fault in one neither hides nor causes a fault in another.
package syntax

import (
	"regexp"
	"strings"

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
	Decls       []*Decl
	Diagnostics diag.List

	lastToken int // the offset of the last token read so far
}

// At returns the position of a token.
func (f *File) At(t Token) diag.Pos { return f.Source.Span(t.Pos.Offset, t.Pos.Offset+len(t.Value)) }

// Over returns the position of a production.
func (f *File) Over(s Span) diag.Pos { return f.At(s.Tokens[0]).To(f.At(s.Tokens[len(s.Tokens)-1])) }

func (f *File) isLast(t Token) bool { return t.Pos.Offset == f.lastToken }

// A draft is a declaration that has been scanned but not parsed.
type draft struct {
	tokens         []Token
	fault          *diag.Diagnostic
	prose, section string
}

// A reader sorts the lines of a file.
type reader struct {
	*File
	drafts  []*draft
	current *draft // the declaration that a deeper line continues, if any
	prose   []string
	section string
	inBody  bool // past the first section or definition
}

var (
	pageFooter = regexp.MustCompile(`^Page \d+( of \d+)?$`)
	signature  = regexp.MustCompile(`^ +[\pL_][\pL\d_-]* : [A-Z\[(]`)
)

// Parse reads a chapter. Its faults are in the Diagnostics of the result.
func Parse(source *diag.File) *File {
	r := reader{File: &File{Source: source}}
	if !strings.Contains(source.Text, "Chapter:") {
		r.missingTitle()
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
	for _, d := range r.drafts {
		r.finish(d)
	}
	return r.File
}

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
	case indent == 1:
		r.addProse(text)
	case indent == 0 && text[0] != '\t':
		r.readHeader(text, pos)
	case indent == 2 && !r.closesBlock(text):
		r.startDecl(text)
		r.scan(line, offset, number)
	case r.current != nil && !r.afterCite():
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

// closesBlock reports whether a line in column 3 nevertheless continues a declaration.
func (r *reader) closesBlock(text string) bool {
	_, size := scanToken(text)
	return r.current != nil && (text[:size] == "end" || text[0] == '}' || text[0] == '\t')
}

// afterCite reports whether the current declaration is a whole cite, below which prose may be indented.
func (r *reader) afterCite() bool {
	tokens := r.current.tokens
	return len(tokens) > 0 && tokens[0].Value == "cites" && (tokens[len(tokens)-1].Type == capital || tokens[len(tokens)-1].Value == ")")
}

func (r *reader) readHeader(text string, pos diag.Pos) {
	r.current = nil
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
	case !pageFooter.MatchString(text):
		r.current = &draft{fault: diag.Errorf(pos, "only Chapter:, Section: and Page start in column 1").
			Suggest("indent prose by one space, and a declaration by two")}
		r.current.tokens, _ = r.scanLine(nil, text, int(pos.Start), 0)
		r.drafts = append(r.drafts, r.current)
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
	r.current = &draft{section: r.section}
	r.drafts = append(r.drafts, r.current)
	if !strings.HasPrefix(text, "cites ") {
		r.endPreamble()
		r.current.prose = r.takeProse()
	}
}

func (r *reader) scan(line string, offset, number int) {
	d := r.current
	if d.fault != nil {
		return
	}
	d.tokens, d.fault = r.scanLine(d.tokens, line, offset, number)
	if len(d.tokens) > 0 {
		r.lastToken = d.tokens[len(d.tokens)-1].Pos.Offset
	}
	if len(d.tokens) > MaxTokens {
		d.fault = diag.Errorf(r.At(d.tokens[0]), "this declaration has more than %d tokens", MaxTokens).
			Suggest("split it, or pass its data in a buffer")
	}
}

func (f *File) finish(d *draft) {
	if len(d.tokens) > 0 {
		switch d.tokens[0].Value {
		case "grounds", "quotes", "trusting", "class", "instance", "claim", "proof", "qed":
			return // nothing that a kernel can use
		}
	}
	var decl *Decl
	if d.fault == nil {
		decl, d.fault = f.parseDecl(d.tokens)
	}
	if d.fault != nil {
		f.Diagnostics = append(f.Diagnostics, d.fault)
		if len(d.tokens) == 0 {
			return
		}
		decl = &Decl{Broken: &d.tokens[0]}
	}
	decl.Prose, decl.Section = d.prose, d.section
	f.Decls = append(f.Decls, decl)
}
