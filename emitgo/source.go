package emitgo

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// language is the version of Go that the generated code is written in. As a build
// constraint it holds for the file, whatever the go line of the module says.
const language = "go1.23"

// A goSource is a Go file that is put together from text, and not through jennifer.
type goSource struct {
	only    constraint.Expr // where it is built, if not everywhere
	imports []string        // quoted
	body    []byte          // all that follows them
}

// parse parses Go that codexgen itself holds or has written.
func parse(text []byte, mode parser.Mode) *ast.File {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, mode)
	if err != nil {
		panic(err)
	}
	return file
}

// splitSource takes a whole file apart.
func splitSource(text []byte) goSource {
	var s goSource
	file := parse(text, parser.ImportsOnly|parser.ParseComments)
	end := file.Name.End()
	for _, decl := range file.Decls {
		end = decl.End()
	}
	for _, spec := range file.Imports {
		s.imports = append(s.imports, spec.Path.Value)
	}
	for _, group := range file.Comments {
		if line := group.List[0].Text; group.Pos() < file.Package && constraint.IsGoBuild(line) {
			s.only = mustParseConstraint(line)
		}
	}
	s.body = text[end-file.FileStart+1:]
	return s
}

func mustParseConstraint(line string) constraint.Expr {
	only, err := constraint.Parse(line)
	if err != nil {
		panic(err)
	}
	return only
}

func usedImports(file *ast.File) (imports []string) {
	for _, spec := range file.Imports {
		if quoted := spec.Path.Value; astutil.UsesImport(file, quoted[1:len(quoted)-1]) {
			imports = append(imports, quoted)
		}
	}
	return imports
}

// dropUnusedImports returns a whole file without them.
func dropUnusedImports(text []byte) []byte {
	file := parse(text, 0)
	return slices.Concat(text[:file.Name.End()-file.FileStart+1], importBlock(usedImports(file)), splitSource(text).body)
}

// add puts the imports and the declarations of another file after those of s.
func (s *goSource) add(other goSource) {
	if buildLine(s.only) != buildLine(other.only) {
		panic("emitgo: joining files with different build constraints")
	}
	s.imports, s.body = append(s.imports, other.imports...), slices.Concat(s.body, other.body)
}

// bytes returns the file as gofmt would have it, given the text of its first comment.
func (s goSource) bytes(header, pkg string) []byte {
	top := fmt.Appendf(nil, "// %s\n\n%s\n\npackage %s\n", header, buildLine(s.only), pkg)
	return slices.Concat(top, importBlock(s.imports), s.body)
}

func importBlock(imports []string) []byte {
	if len(imports) == 0 {
		return nil
	}
	return []byte("\nimport (\n\t" + strings.Join(slices.Compact(slices.Sorted(slices.Values(imports))), "\n\t") + "\n)\n")
}

// buildLine returns the build constraint of a generated file that has the given one of its own, or nil.
func buildLine(only constraint.Expr) string {
	var all constraint.Expr = &constraint.TagExpr{Tag: language}
	if only != nil {
		all = &constraint.AndExpr{X: all, Y: only}
	}
	return "//go:build " + all.String()
}
