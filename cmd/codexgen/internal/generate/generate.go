// Package generate runs the emitters on a batch, and decides where each file goes
// and which files of earlier runs are left over.
package generate

import (
	"cmp"
	"maps"
	"sync"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/output"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/diag"
)

// A Target says what to generate, and where.
type Target struct {
	Dir     string // if empty, each chapter's own folder
	Package string // if empty, that of the folder

	Go, Assembly, WGSL, SJON, JS bool

	Warn func(error) // if not nil, it is told why a file or an entry is left out
}

// Files returns the files that the batch gives, and those that are left over. It writes nothing.
func Files(b *workspace.Batch, target Target) (*output.Set, error) {
	if target.Warn == nil {
		target.Warn = func(error) {}
	}
	var faults diag.List
	files := &output.Set{Inputs: output.NewInputs(b.Inputs())}
	all := folders(b, target, &faults)
	if target.Go {
		defer findPackages(all)()
	}
	for _, f := range all {
		var err error
		f.disk, err = output.ReadFolder(f.dir)
		faults.Add(err)
		f.vantage, f.inputs = newVantage(f.dir), files.Inputs
		if err == nil && !b.Incomplete {
			f.addDependents()
		}
		if emitted := f.emit(&faults); err == nil {
			f.place(emitted, files, &faults)
		}
	}
	return files, faults.Err()
}

// findPackages asks the go command while the shaders are made, and returns a function that waits for it.
func findPackages(folders []*folder) (wait func()) {
	dirs := make([]string, len(folders))
	for i, f := range folders {
		dirs[i] = f.dir
	}
	find := sync.OnceValue(func() []*goPackage { return goPackages(dirs) })
	go func() {
		defer func() { _ = recover() }() // find panics again for whoever waits.
		find()
	}()
	for i, f := range folders {
		f.goPackage = func() *goPackage { return find()[i] }
	}
	return func() { find() }
}

func (f *folder) emit(faults *diag.List) map[string][]byte {
	emitted := map[string][]byte{}
	add := func(more map[string][]byte, err error) {
		faults.Add(err)
		maps.Copy(emitted, more)
	}
	lowered := f.lowered()
	if f.target.WGSL || f.target.SJON || f.target.JS {
		program, demos := f.in(inWGSL, lowered)
		if f.target.WGSL || f.target.SJON {
			add(emitwgsl.Emit(program, demos, emitwgsl.Options{NoSJON: !f.target.SJON, Warn: f.target.Warn}))
		}
		if f.target.JS && len(program.Chapters) > 0 {
			add(emitwgsl.EmitJS(program, demos))
		}
	}
	if f.target.Go {
		if program, demos := f.in(inGo, lowered); len(program.Chapters) > 0 {
			faults.Add(f.goPackage().checkVersion())
			add(emitgo.Emit(program, demos, f.goOptions()))
		}
	}
	return emitted
}

func (f *folder) goOptions() emitgo.Options {
	options := emitgo.Options{Package: cmp.Or(f.target.Package, f.goPackage().name), NoAssembly: !f.target.Assembly, Warn: f.target.Warn}
	if options.NoAssembly {
		return options
	}
	if name := f.goPackage().cgoFile(); name != "" {
		options.NoAssembly = true
		f.target.Warn(new(diag.List).
			Warnf(diag.Pos{}, "the assembly is left out, since %s uses cgo and Go does not let a package have both", f.path(name)).
			Suggest("give the kernels a package of their own, which makes them faster, or leave asm out of -emit"))
	}
	return options
}
