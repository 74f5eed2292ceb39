package emitgo

import (
	"bytes"
	"go/ast"
	"go/parser"
	"path"
	"regexp"
	"strings"
)

// TrimSupport cuts the support code among the files that [Emit] returned down to what the
// package uses. Others holds the text of each Go or assembly file that will lie beside
// them, such as those of chapters from another call. None may be left out, or it may not build.
func TrimSupport(files map[string][]byte, others [][]byte) {
	t := trimmer{byName: map[string][]*piece{}}
	pieces := map[string][]*piece{}
	for name, text := range files {
		switch ending := path.Ext(name); {
		case ending != ".go" && ending != ".s":
		case !strings.HasPrefix(name, supportStem):
			others = append(others[:len(others):len(others)], text)
		case ending == ".go":
			pieces[name] = goPieces(text)
		default:
			pieces[name] = assemblyPieces(text)
		}
	}
	for _, file := range pieces {
		for _, p := range file {
			t.add(p)
		}
	}
	t.need("")
	for _, text := range others {
		t.needMentioned(text)
	}
	for name, file := range pieces {
		var text []byte
		for _, p := range file {
			if p.needed {
				text = append(text, p.text...)
			}
		}
		if files[name] = text; path.Ext(name) == ".go" {
			files[name] = dropUnusedImports(text)
		}
	}
}

// privatePrefix starts each name of the support code that is not for users.
const privatePrefix = "cx"

// A piece is a declaration, a routine, a constant or a macro, with the blank line and the comment before it.
type piece struct {
	text           []byte
	declares, uses []string // one that declares "" is always needed
	needed         bool
}

type trimmer struct {
	byName map[string][]*piece // those that are not yet needed
}

func (t trimmer) add(p *piece) {
	for _, name := range p.declares {
		t.byName[name] = append(t.byName[name], p)
	}
}

func (t trimmer) need(name string) {
	pieces := t.byName[name]
	delete(t.byName, name)
	for _, p := range pieces {
		p.needed = true
		for _, used := range p.uses {
			t.need(used)
		}
	}
}

// needMentioned does not parse, since a package is large and another's file may be broken. Assembly joins names with an underscore.
func (t trimmer) needMentioned(text []byte) {
	for {
		at := bytes.Index(text, []byte(privatePrefix))
		if at < 0 {
			return
		}
		end := at
		for end < len(text) && isAlphanumeric(text[end]) {
			end++
		}
		t.need(string(text[at:end]))
		text = text[end:]
	}
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func goPieces(text []byte) (pieces []*piece) {
	file, start := parse(text, parser.SkipObjectResolution), 0
	cut := func(after ast.Node) *piece {
		end := int(after.End() - file.FileStart)
		end += bytes.IndexByte(text[end:], '\n') + 1
		pieces, start = append(pieces, &piece{text: text[start:end]}), end
		return pieces[len(pieces)-1]
	}
	cut(file.Name).declares = []string{""}
	for _, decl := range file.Decls {
		p := cut(decl)
		for _, name := range declared(decl) {
			if !strings.HasPrefix(name, privatePrefix) {
				name = ""
			}
			p.declares = append(p.declares, name)
		}
		for n := range ast.Preorder(decl) {
			if ident, ok := n.(*ast.Ident); ok {
				p.uses = append(p.uses, ident.Name)
			}
		}
	}
	return pieces
}

// declared returns the names that make a declaration needed. A method goes with its type.
func declared(decl ast.Decl) (names []string) {
	if fn, ok := decl.(*ast.FuncDecl); ok {
		if fn.Recv != nil {
			for n := range ast.Preorder(fn.Recv.List[0].Type) {
				if ident, ok := n.(*ast.Ident); ok {
					return []string{ident.Name}
				}
			}
		}
		return []string{fn.Name.Name}
	}
	for _, spec := range decl.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, ident := range spec.Names {
				names = append(names, ident.Name)
			}
		default:
			names = append(names, "")
		}
	}
	return names
}

var (
	// A piece of assembly is a paragraph, or else a macro.
	assemblyBreak = regexp.MustCompile(`\n(?:\n|#define )`)
	assemblyName  = regexp.MustCompile(`(?m)^(?:TEXT ·|GLOBL |#define )(\w+)`)
)

func assemblyPieces(text []byte) (pieces []*piece) {
	start := 0
	for _, at := range append(assemblyBreak.FindAllIndex(text, -1), []int{len(text) - 1}) {
		p := &piece{text: text[start : at[0]+1], declares: []string{""}}
		if match := assemblyName.FindSubmatch(p.text); match != nil {
			p.declares[0] = string(match[1])
		}
		p.uses = strings.FieldsFunc(string(p.text), func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) })
		pieces, start = append(pieces, p), at[0]+1
	}
	return pieces
}
