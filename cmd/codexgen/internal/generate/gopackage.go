package generate

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/internal/diag"
)

const (
	// oldestGo is the lowest go line under which the generated Go builds. Each file
	// states its own language version, but go:embed goes by the module's.
	oldestGo = "1.16"

	// impliedGo is what the go command takes for a go.mod with no go line.
	impliedGo = "1.16"
)

// A goPackage is the Go package of an output folder.
type goPackage struct {
	dir       string
	name      string
	files     []string // its Go files, for every platform
	goMod     string   // "" outside a module
	goVersion string
}

// goPackages returns the package of each folder as the go command reports it, asking once for each module.
// A folder for which it has no answer is read directly: it is new, outside a module or
// being renamed, or there is no go command.
func goPackages(dirs []string) []*goPackage {
	all, byModule := make([]*goPackage, len(dirs)), map[string][]*goPackage{}
	for i, dir := range dirs {
		p := &goPackage{dir: workspace.Absolute(dir), goMod: workspace.FindAbove(dir, "go.mod")}
		all[i], byModule[p.goMod] = p, append(byModule[p.goMod], p)
	}
	for goMod, group := range byModule {
		reports := report(goMod, group)
		for _, p := range group {
			if r := reports[p.dir]; r != nil {
				p.name, p.files, p.goVersion = r.Name, slices.Concat(r.GoFiles, r.IgnoredFiles), r.Module.GoVersion
			} else {
				p.read()
			}
		}
	}
	return all
}

// report returns by folder what the go command knows of one module's packages. It fetches and changes nothing.
func report(goMod string, group []*goPackage) map[string]*packages.Package {
	if goMod == "" {
		return nil
	}
	var patterns []string
	for _, p := range group {
		patterns = append(patterns, p.dir)
	}
	listed, _ := packages.Load(&packages.Config{
		Mode:       packages.NeedName | packages.NeedFiles | packages.NeedModule,
		Dir:        filepath.Dir(goMod),
		Env:        append(os.Environ(), "GOPROXY=off", "GOTOOLCHAIN=local", "GOWORK=off"),
		BuildFlags: []string{"-mod=readonly"},
	}, patterns...)
	reports := map[string]*packages.Package{}
	for _, r := range listed {
		if r.Module != nil && len(r.Errors) == 0 && len(r.GoFiles) > 0 {
			reports[r.Dir] = r
		}
	}
	return reports
}

func (p *goPackage) read() {
	p.name = PackageName(p.dir)
	entries, _ := os.ReadDir(p.dir) // a folder that cannot be read has no package
	for _, entry := range entries {
		if !strings.ContainsAny(entry.Name()[:1], "._") {
			p.files = append(p.files, filepath.Join(p.dir, entry.Name()))
		}
	}
	if line, _ := p.goLine(); line != nil {
		p.goVersion = line.Version
	}
}

// goLine returns the module's go line, or nil, and its place.
func (p *goPackage) goLine() (*modfile.Go, diag.Pos) {
	text, _ := os.ReadFile(p.goMod) // the go command reports a go.mod that cannot be read
	source := &diag.File{Path: nearPath(p.goMod), Text: string(text)}
	parsed, err := modfile.ParseLax(p.goMod, text, nil)
	if err != nil || parsed.Go == nil {
		return nil, source.Span(0, 0)
	}
	return parsed.Go, source.Span(parsed.Go.Syntax.Start.Byte, parsed.Go.Syntax.End.Byte)
}

// checkVersion returns a fault if the module's language is too old for the generated Go.
func (p *goPackage) checkVersion() error {
	has := cmp.Or(p.goVersion, impliedGo)
	if p.goMod == "" || version.Compare(version.Lang("go"+has), "go"+oldestGo) >= 0 {
		return nil
	}
	_, pos := p.goLine()
	return diag.Errorf(pos, "the generated Go needs go %s or later, and this module has %s", oldestGo, has).
		Suggest("run go mod edit -go=%s", oldestGo)
}

// cgoFile returns a file of the package that uses cgo on any platform, or "".
func (p *goPackage) cgoFile() string {
	for _, path := range slices.Sorted(slices.Values(p.files)) {
		if filepath.Ext(path) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly|parser.ParseComments)
		if err == nil && !isIgnored(file) && slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
			return filepath.Base(path)
		}
	}
	return ""
}

func isIgnored(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == "//go:build ignore" })
	})
}
