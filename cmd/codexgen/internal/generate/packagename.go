package generate

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/namer"
)

// PackageName returns the name of the Go package in dir. What people wrote comes
// first, so that generated files follow a package that is renamed.
func PackageName(dir string) string {
	var generated string
	entries, _ := os.ReadDir(dir) // a folder that cannot be read names no package
	for _, entry := range entries {
		if built, _ := build.Default.MatchFile(dir, entry.Name()); !built || filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly|parser.ParseComments)
		switch {
		case err != nil:
		case ast.IsGenerated(file):
			generated = file.Name.Name
		case strings.HasSuffix(entry.Name(), "_test.go"):
			return strings.TrimSuffix(file.Name.Name, "_test")
		default:
			return file.Name.Name
		}
	}
	return cmp.Or(generated, folderPackage(filepath.Base(workspace.Absolute(dir))))
}

// folderPackage makes a package name of a folder's name: My-Kernels gives mykernels.
func folderPackage(folder string) string {
	name := strings.ToLower(strings.TrimLeftFunc(folder, func(r rune) bool { return !unicode.IsLetter(r) }))
	if name == "" || name == "main" || token.IsKeyword(name) {
		return name + "kernels"
	}
	return strings.ToLower(namer.Camel(name))
}
