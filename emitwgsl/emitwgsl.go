// Package emitwgsl spells lowered chapters as WGSL compute shaders, and as
// pngine documents: a chapter's pipelines, and a demo's whole program.
//
// A shader has the entry points, bindings and uniform members that the original
// WGSL plug gives it, so a page written for the plug works unchanged.
//
// The text is meant to be read in review. Declarations stand in the order of
// the source, prose is left out, and no name comes from a global counter, so a
// small edit makes a small diff.
package emitwgsl

import (
	"strings"

	"github.com/codexgen/codexgen/demoplan"
	"github.com/codexgen/codexgen/emitwgsl/internal/pngine"
	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/namer"
	"github.com/codexgen/codexgen/lower"
)

// Options says how to generate. The zero value asks for everything.
type Options struct {
	// NoSJON leaves out the pngine documents.
	NoSJON bool

	// Warn, if not nil, is told why a demo that pngine cannot hold has no document.
	// codex.Diagnostics gives a warning as data.
	Warn func(warning error)
}

// Emit returns files by base name: <Chapter>.wgsl and <Chapter>.sjon for each
// chapter, and <demo>.demo.sjon for each demo. The plan may be nil, and never
// changes a chapter's files. A name that Windows forbids is changed: Aux gives Aux_.wgsl.
//
// The error lists all that WGSL cannot hold, and then there are no files.
func Emit(program *lower.Program, demos *demoplan.Plan, options Options) (_ map[string][]byte, err error) {
	defer diag.Recover(&err, diag.Pos{})
	files := map[string][]byte{}
	var faults diag.List
	taken := map[string]diag.Pos{}
	for _, c := range program.Chapters {
		if strings.ContainsAny(c.Name, "/\\\x00") {
			faults.Errorf(c.Pos, "the title %q cannot be the name of a file", c.Name).Suggest("write it without slashes")
		}
		stem := namer.File(c.Name)
		if other, ok := taken[strings.ToLower(stem)]; ok {
			faults.Errorf(c.Pos, "%s is too like another name: both would be written to %s.wgsl", c.Name, stem).
				Note(other, "the other is here").
				Suggest("rename one, so that they differ in more than case and punctuation")
		}
		taken[strings.ToLower(stem)] = c.Pos
		module, err := spell(c)
		if err != nil {
			faults.Add(err)
			continue
		}
		files[stem+".wgsl"] = []byte(module.Code)
		if !options.NoSJON {
			files[stem+".sjon"] = pngine.Chapter(c, module, &faults)
		}
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	if demos != nil && !options.NoSJON {
		for _, demo := range demos.Demos {
			document, err := pngine.Demo(demo, spellEntry)
			if faults.Add(err); err == nil {
				files[pngine.DemoFile(demo)] = document
			}
		}
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	for _, warning := range faults.Sorted() {
		if options.Warn != nil {
			options.Warn(warning)
		}
	}
	return files, nil
}
