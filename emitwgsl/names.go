package emitwgsl

import (
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/emitwgsl/internal/shader"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/namer"
)

// names holds the spelling of all that a module declares.
type names struct {
	scope   *namer.Scope
	entries map[*ir.Entry]*shader.Entry
	globals map[any]global // by constant, table, function or buffer
	structs map[ir.Type]structure

	aroundLocals *namer.Scope // holds the names that no variable may hide
}

// A global is the names that belong to one declaration. Those it has no use for are empty.
type global struct {
	name      string
	load      string            // the guarded reader of a table
	accessors map[access]string // of a buffer
}

// nameAll names what hosts know first, so that a chapter's own names give way to them.
func nameAll(c *ir.Chapter, r *reach) *names {
	n := &names{scope: universe.Nested(), entries: map[*ir.Entry]*shader.Entry{}, globals: map[any]global{}, structs: map[ir.Type]structure{}}
	n.aroundLocals = universe.Nested()
	for _, e := range c.Entries {
		n.nameEntry(e, r)
	}
	n.claimNatives(r)
	n.nameRecords(r)
	for _, k := range r.Consts {
		n.globals[k] = global{name: n.scope.Name(plugName(k.Name))}
	}
	for _, t := range r.Tables {
		name := n.scope.Name(plugName(t.Name))
		n.globals[t] = global{name: name, load: n.scope.Name(name + "_at")}
	}
	first := map[string]*ir.Func{}
	for _, f := range r.Funcs {
		if original, ok := first[f.Name]; ok {
			n.globals[f] = global{name: n.scope.Name(copyName(f, original))}
			continue
		}
		first[f.Name] = f
		n.globals[f] = global{name: n.scope.Name(plugName(f.Name))}
	}
	return n
}

// copyName tells a second form of a helper from the original: by its entry, as
// the plug does, or within one entry by its buffers.
func copyName(f, original *ir.Func) string {
	name := plugName(f.Name)
	if len(f.Buffers) == 0 || len(original.Buffers) == 0 {
		return name
	}
	if entry := f.Buffers[0].Entry; entry != original.Buffers[0].Entry {
		return name + "__" + plugName(entry.Name)
	}
	for _, b := range f.Buffers {
		name += "__" + plugName(b.Name)
	}
	return name
}

func (n *names) nameEntry(e *ir.Entry, r *reach) {
	stem := plugName(e.Name)
	face := &shader.Entry{Point: n.scope.Name(stem + "_main")}
	suffixes := []string{""}
	if e.Axes {
		suffixes = append(suffixes, "_y", "_z")
	}
	for _, suffix := range suffixes {
		face.Workgroup = append(face.Workgroup, n.scope.Name(stem+"_workgroup"+suffix))
		if !e.Barrier {
			face.Threads = append(face.Threads, n.scope.Name(stem+"_threads"+suffix))
		}
	}
	if e.Barrier && !e.Axes {
		face.Groups = n.scope.Name(stem + "_groups")
	}
	for _, b := range e.Buffers {
		face.Buffers = append(face.Buffers, n.nameBuffer(b, stem+"_"+plugName(b.Name), "_buf", r))
	}
	if e.Shared != nil {
		owned := stem + "_shared"
		face.Shared = n.scope.Name(owned + "_words")
		n.nameBuffer(e.Shared, owned, "", r)
	}
	if uniforms := e.Uniforms(); len(uniforms) > 0 {
		face.Uniform, face.UniformType = n.scope.Name("u_"+stem), n.scope.Name("U_"+stem)
		members := memberUniverse.Nested()
		for _, u := range uniforms {
			face.Members = append(face.Members, members.Name(plugName(u.Name)))
		}
	}
	n.entries[e] = face
}

// nameBuffer names b and its accessors, and returns the first name.
func (n *names) nameBuffer(b *ir.Buffer, stem, ending string, r *reach) string {
	g := global{name: n.scope.Name(stem + ending), accessors: map[access]string{}}
	for _, a := range r.accesses[b] {
		g.accessors[a] = n.scope.Name(stem + "_" + string(a))
	}
	n.globals[b] = g
	return g.name
}

// localScope returns the scope of a function that mentions decls. Its variables
// may hide any other declaration, so that a new definition renames none of them.
func (n *names) localScope(decls []any) *namer.Scope {
	scope := n.aroundLocals.Nested()
	claimed := map[string]bool{"": true}
	for _, decl := range decls {
		g := n.globals[decl]
		for _, name := range slices.AppendSeq([]string{g.name, g.load}, maps.Values(g.accessors)) {
			if !claimed[name] {
				claimed[name] = true
				scope.Name(name)
			}
		}
	}
	return scope
}

// plugName spells a source name as the plug does, but in ASCII.
func plugName(source string) string {
	name := shader.ASCII(source)
	if _, ok := slices.BinarySearch(prefixed, name); ok {
		return "cdx_" + name
	}
	if strings.HasPrefix(name, "__") {
		return "cdx" + name
	}
	return name
}

// resultOf returns the type of what f gives besides the device, if it gives anything.
func resultOf(f *ir.Func) (ir.Type, bool) {
	if len(f.Results) == 0 {
		return 0, false
	}
	t := f.Results[len(f.Results)-1].Type
	return t, t != ir.Device
}
