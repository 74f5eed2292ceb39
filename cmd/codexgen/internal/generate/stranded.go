package generate

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/internal/diag"
)

// warnOfStranded names the chapters and demos whose code this run leaves alone, though the package may not build with it.
func (f *folder) warnOfStranded(emitted map[string][]byte, replaced []string) {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(emitted)), func(name string) bool { return kindOf(name) == goKind }) {
		return
	}
	var unrecorded, assembled []string
	for name, owner := range f.disk.Signed {
		if _, isCode := f.disk.Code[name]; !isCode || owner == (output.Owner{}) || slices.Contains(replaced, name) {
			continue
		}
		if !f.disk.Record.Lists(name) && isOutputName(name, owner) {
			unrecorded = append(unrecorded, owner.String())
		}
		if filepath.Ext(name) == ".s" {
			assembled = append(assembled, owner.String())
		}
	}
	warn := func(owners []string, format string) {
		slices.Sort(owners)
		f.target.Warn(new(diag.List).
			Warnf(diag.Pos{}, format, f.dir, strings.Join(slices.Compact(owners), ", ")).
			Suggest("run gen on those too, or delete the files of any that is gone"))
	}
	if len(unrecorded) > 0 {
		warn(unrecorded, "the package in %s may not build: the record does not list the Go of %s, which may be an earlier codexgen's")
	}
	if len(assembled) > 0 && f.goPackage().cgoFile() != "" {
		warn(assembled, "the package in %s will not build: it uses cgo, and still has the assembly of %s")
	}
}
