// Package starter writes the small package of kernels that a new user begins with.
package starter

import (
	"bytes"
	"embed"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/generate"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
)

// The suffix keeps the go command from taking these for part of this module.
//
//go:embed files/*.tmpl
var files embed.FS

// A Package is what was written.
type Package struct {
	Name    string
	Command string // how the package's module runs codexgen
	Paths   []string
}

// Module returns a path for a module of the package's own. Not every package name can be part of one.
func (p *Package) Module() string {
	if named := "example/" + p.Name; module.CheckImportPath(named) == nil {
		return named
	}
	return "example/kernels"
}

// Write writes the package into dir, or nothing if one of its files is already there.
func Write(dir string) (*Package, error) {
	goMod := workspace.FindAbove(dir, "go.mod")
	pkg := &Package{Name: generate.PackageName(dir), Command: command(goMod)}
	names := []string{"Rings.codex", workspace.DefaultPlan, "generate.go", "example_test.go"}
	if goMod == "" {
		names = append(names, "go.mod")
	}
	if !exists(filepath.Join(dir, ".gitattributes")) {
		names = append(names, ".gitattributes")
	}

	var (
		set       output.Set
		faults    diag.List
		templates = template.Must(template.ParseFS(files, "files/*"))
	)
	for _, name := range names {
		path := filepath.Join(dir, name)
		if exists(path) {
			faults.Errorf(diag.Pos{}, "%s is already there, and init overwrites nothing", path)
		}
		var text bytes.Buffer
		faults.Add(templates.ExecuteTemplate(&text, strings.TrimPrefix(name, ".")+".tmpl", pkg))
		faults.Add(set.Add(path, text.Bytes()))
		pkg.Paths = append(pkg.Paths, path)
	}
	if faults = faults.Sorted(); len(faults) > 0 {
		faults[len(faults)-1].Suggest("name a new folder")
		return nil, faults
	}
	return pkg, set.Write()
}

// command prefers the version of codexgen that a module has pinned as a tool.
func command(goMod string) string {
	text, _ := os.ReadFile(goMod) // without a sound go.mod there is no such tool
	parsed, err := modfile.Parse(goMod, text, nil)
	if err == nil && slices.ContainsFunc(parsed.Tool, func(t *modfile.Tool) bool { return path.Base(t.Path) == "codexgen" }) {
		return "go tool codexgen"
	}
	return "codexgen"
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
