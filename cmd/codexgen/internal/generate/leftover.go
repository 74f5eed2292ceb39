package generate

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/internal/diag"
)

// place adds the emitted files to the set, unless that would destroy someone's
// work, and marks what is left over from earlier runs.
func (f *folder) place(emitted map[string][]byte, target Target, files *output.Set, faults *diag.List) {
	disk, err := output.ReadFolder(f.dir)
	if faults.Add(err); err != nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(emitted)) {
		faults.Add(disk.Admit(name, emitted[name]))
		faults.Add(files.Add(filepath.Join(f.dir, name), emitted[name]))
	}
	for _, name := range f.leftovers(disk.Ours, emitted, target) {
		files.Remove(filepath.Join(f.dir, name))
	}
}

// leftovers returns the names of those of our files that nothing gives any longer.
func (f *folder) leftovers(ours map[string]output.Owner, emitted map[string][]byte, target Target) []string {
	var (
		names, support []string
		inBatch        = f.owners()
		known          = f.census(target)
		othersRemain   bool // there is Go from other runs, which may need any of the support files
	)
	for name, owner := range ours {
		_, current := emitted[name]
		switch {
		case current || !target.wants(name):
		case owner == output.Owner{}:
			support = append(support, name)
		case inBatch[owner] && isOutputName(name, owner), !inBatch[owner] && known().lacks(owner):
			names = append(names, name)
		case filepath.Ext(name) == ".go":
			othersRemain = true
		}
	}
	if !othersRemain {
		names = append(names, support...)
	}
	return names
}

// owners returns the chapters and demos that are being generated. For these it is
// known just which files they give: a chapter may have lost its last entry, or a demo a seed.
func (f *folder) owners() map[output.Owner]bool {
	owners := map[output.Owner]bool{}
	for _, chapter := range f.Source.Chapters {
		owners[output.Owner{Kind: output.Chapter, Name: chapter.Title}] = true
	}
	for _, demo := range f.Demos {
		owners[output.Owner{Kind: output.Demo, Name: demo.Name}] = true
	}
	return owners
}

var goOutputName = regexp.MustCompile(`_gen(_\w+)?\.(go|s)$|\.bin$`)

// isOutputName tells a file that an emitter named from a copy that someone has kept.
func isOutputName(name string, owner output.Owner) bool {
	return goOutputName.MatchString(name) || name == owner.Name+".wgsl" || name == owner.Name+".sjon" || name == owner.Name+".demo.sjon"
}

// wants reports whether the target covers files of that kind. Assembly and seeds
// go with the Go: beside newer Go they would break the build, or be wrong.
func (t Target) wants(name string) bool {
	switch filepath.Ext(name) {
	case ".wgsl":
		return t.WGSL
	case ".sjon":
		return t.SJON
	}
	return t.Go
}
