package emitgo

import (
	"io/fs"
	"path"
	"regexp"

	"github.com/dave/jennifer/jen"

	"github.com/codexgen/codexgen/internal/namer"
)

// exports declares the chapter's constants for callers. They are untyped, so that one can size a slice and be a uniform.
func (c *chapter) exports() (specs []jen.Code) {
	// A demo of the chapter's name may be added at any time, and must rename nothing.
	namesake := demo{ident: c.ident}
	taken := []string{c.typeName(), namesake.typeName(), namesake.constructorName()}
	if c.ident == supportPrefix {
		taken = append(taken, supportExports()...)
	}
	for _, e := range c.entries {
		taken = append(taken, e.argsName())
	}
	names := namer.New(taken...)
	for _, export := range c.Exports {
		if value := literal(export.Literal); value.constant {
			specs = append(specs, comment(export.Doc).Id(names.Name(c.ident+"_"+namer.Pascal(export.Name))).Op("=").Add(value.code))
		}
	}
	return specs
}

// supportPrefix starts what package support exports. A chapter may have it for a title.
const supportPrefix = "Codexgen"

func supportExports() (names []string) {
	exported := regexp.MustCompile(supportPrefix + `_\w+`)
	paths, _ := fs.Glob(supportFS, supportDir+"*.go") // The pattern is well formed.
	for _, name := range paths {
		names = append(names, exported.FindAllString(string(supportText(path.Base(name))), -1)...)
	}
	return names
}
