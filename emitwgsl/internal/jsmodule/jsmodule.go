// Package jsmodule writes an ES module, with its TypeScript declarations, for
// each chapter and demo.
//
// A module only describes its chapter or demo. All that runs is in one more
// file that they share, which is the scripts in runtime/ put end to end.
package jsmodule

import (
	"bytes"
	"embed"
	"strings"
	"text/template"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/plan"
)

// A Shader is a chapter's WGSL, and the name of the file that holds it alone.
type Shader struct {
	*shader.Module
	Chapter *ir.Chapter
	File    string
}

// Emit returns files by base name. Each chapter of the demos must be among the shaders.
func Emit(shaders []Shader, demos []*plan.Demo) (map[string][]byte, error) {
	files := map[string][]byte{runtimeFile: runtimeText()}
	var faults diag.List
	taken := map[string]diag.Pos{}
	add := func(kind, stem, name string, pos diag.Pos, module any) {
		if other, ok := taken[strings.ToLower(stem)]; ok {
			faults.Errorf(pos, "%s is too like another name: both would be written to %s.js", name, stem).
				Note(other, "the other is here").
				Suggest("rename one, so that they differ in more than case and punctuation")
		}
		taken[strings.ToLower(stem)] = pos
		files[stem+".js"], files[stem+".d.ts"] = render(kind+".js.tmpl", module), render(kind+".d.ts.tmpl", module)
	}

	entries := map[*ir.Entry]*entry{}
	for _, source := range shaders {
		c := newChapter(source)
		for _, e := range c.Entries {
			entries[e.Entry] = e
		}
		add("chapter", c.Stem, c.Name, c.Pos, c)
	}
	for _, source := range demos {
		d := newDemo(source, entries)
		add("demo", d.Stem, d.Name, d.Pos, d)
		d.addSeeds(files)
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return files, nil
}

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"doc":         docComment,
	"quote":       quote,
	"list":        quoteList,
	"backquote":   backquote,
	"runtimeFile": func() string { return runtimeFile },
}).ParseFS(templateFiles, "templates/*"))

func render(name string, module any) []byte {
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, name, module); err != nil {
		panic(err)
	}
	return text.Bytes()
}
