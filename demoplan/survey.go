package demoplan

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codexgen/codexgen/codex"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/survey"
)

// A Survey says what the names in a plan mean, for an editor.
// Its fields are the compiler's own, and change between releases.
type Survey survey.File

// Survey finds the demos, buffers, entries and arguments in the plan at path. Its only errors are those of reading the file.
func (o Options) Survey(path string, chapters *codex.Survey) (_ *Survey, err error) {
	source, err := o.source(path)
	if err != nil {
		return nil, err
	}
	defer diag.Recover(&err, source.Span(0, 0))
	s := surveyor{File: &survey.File{Source: source, Root: &survey.Object{}}}
	for _, chapter := range chapters.Files {
		if !chapter.Root.Builtin && chapter.Root.Name != "" {
			s.chapters = append(s.chapters, chapter.Root)
		}
	}
	for _, demo := range readable(source).get("demo").items() {
		s.demo(demo)
	}
	slices.SortStableFunc(s.Words, func(a, b *survey.Word) int { return int(a.Pos.Start - b.Pos.Start) })
	return (*Survey)(s.File), nil
}

// maxBlanked is how many lines that are not TOML a survey reads past.
const maxBlanked = 10

// readable returns the top-level table of what is left once the lines that are not TOML are blank, or nil.
func readable(source *diag.File) *node {
	for range maxBlanked {
		root, err := parse(source)
		if err == nil {
			return root
		}
		var faults diag.List
		faults.Add(err)
		text, at := source.Text, int(faults[0].Pos.Start)
		line := wholeLines(source, at, at)
		source = &diag.File{Text: text[:line.Start] + strings.Repeat(" ", int(line.End-line.Start)) + text[line.End:]}
	}
	return nil
}

// items returns the children of n, which may be nil.
func (n *node) items() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// end returns where the last of n ends.
func (n *node) end() int {
	end := int(max(n.pos.End, n.keyPos.End))
	for _, child := range n.children {
		end = max(end, child.end())
	}
	return end
}

type surveyor struct {
	*survey.File
	chapters []*survey.Object
	buffers  []*survey.Object // of the demo being read
}

// word adds a key or a string, without its quotation marks.
func (s *surveyor) word(pos diag.Pos, kind survey.Kind) *survey.Word {
	raw := s.Source.Text[pos.Start:pos.End]
	quotes := (len(raw) - len(strings.Trim(raw, `"'`))) / 2
	s.Words = append(s.Words, &survey.Word{Pos: s.Source.Span(int(pos.Start)+quotes, int(pos.End)-quotes), Kind: kind})
	return s.Words[len(s.Words)-1]
}

func (s *surveyor) declare(w *survey.Word, name string, n *node) *survey.Object {
	extent := wholeLines(s.Source, int(min(n.keyPos.Start, w.Pos.Start)), n.end())
	w.Declare(&survey.Object{Name: name, Kind: w.Kind, Pos: w.Pos, Extent: extent, Home: s.Root})
	return w.Object
}

// wholeLines widens a span, since the parser keeps no place for brackets.
func wholeLines(source *diag.File, start, end int) diag.Pos {
	rest, _, _ := strings.Cut(source.Text[end:], "\n")
	return source.Span(strings.LastIndexByte(source.Text[:start], '\n')+1, end+len(strings.TrimSuffix(rest, "\r")))
}

// choose makes w the one of the objects that has the name.
func choose(w *survey.Word, name string, objects []*survey.Object) *survey.Object {
	if i := slices.IndexFunc(objects, func(o *survey.Object) bool { return o.Name == name }); i >= 0 {
		w.Name(objects[i])
	}
	w.Choices = func() []survey.Choice { return survey.Choices(objects) }
	return w.Object
}

func isString(n *node) bool { return n != nil && n.kind == unstable.String }

func (s *surveyor) demo(n *node) {
	s.buffers = nil
	for _, table := range n.get("buffers").items() {
		buffer := s.declare(s.word(table.keyPos, survey.Buffer), table.key, table)
		buffer.Declaration = strings.TrimSpace(s.Source.Text[buffer.Extent.Start:buffer.Extent.End])
		s.buffers = append(s.buffers, buffer)
	}
	if name := n.get("name"); isString(name) {
		demo := s.declare(s.word(name.pos, survey.Demo), name.text, n)
		demo.Parts, s.Root.Parts = s.buffers, append(s.Root.Parts, demo)
	}
	for _, pair := range n.get("swap").items() {
		s.useBuffers(pair.items()...)
	}
	s.useBuffers(n.get("show").get("pixels"), n.get("show").get("sprites"))
	for _, pass := range n.get("pass").items() {
		var params []*survey.Object
		if entry := pass.get("entry"); isString(entry) {
			params = s.entry(entry)
		}
		for _, arg := range pass.get("args").items() {
			choose(s.word(arg.keyPos, survey.Parameter), arg.key, params)
			s.useBuffers(arg)
		}
	}
}

func (s *surveyor) useBuffers(names ...*node) {
	for _, n := range names {
		if isString(n) {
			choose(s.word(n.pos, survey.Buffer), n.text, s.buffers)
		}
	}
}

// entry adds the two words of Chapter.entry, and returns the parameters of the definition.
func (s *surveyor) entry(n *node) []*survey.Object {
	title := s.word(n.pos, survey.Chapter)
	dot, writtenDot := strings.LastIndexByte(n.text, '.'), strings.LastIndexByte(title.Text(), '.')
	if dot < 0 || writtenDot < 0 {
		choose(title, n.text, s.chapters)
		return nil
	}
	name := &survey.Word{Pos: title.Pos, Kind: survey.Function}
	title.Pos.End = title.Pos.Start + int32(writtenDot)
	name.Pos.Start, s.Words = title.Pos.End+1, append(s.Words, name)
	chapter := choose(title, n.text[:dot], s.chapters)
	if chapter == nil {
		return nil
	}
	defs := slices.DeleteFunc(slices.Collect(chapter.Within()), func(o *survey.Object) bool {
		return o.Kind != survey.Function && o.Kind != survey.Constant
	})
	if def := choose(name, n.text[dot+1:], defs); def != nil {
		return def.Params
	}
	return nil
}
