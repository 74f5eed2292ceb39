// Package typed is the checked tree: what the front end hands to lowering.
//
// Names are resolved, every expression has its final type, and the sugar is gone:
//
//	act, let              Let, which evaluates its value (effects included) before its body
//	when                  Let, If, Is and Field; the last arm is taken without a test
//	records and tuples    Data with one constructor
//	partial application   Let and Lambda, so Call, Op and Make always have all their arguments
//	x |> f                Let and Call
//	^, ~, ~0              a Call of a built-in definition
//	unit types            the type underneath
//	bounded integers      Integer, with a Keep where a value is clamped or wrapped
//	characters, text, …   Refused
//
// Evaluation is strict and runs left to right. Nothing in the tree is changed once it is
// built, and the built-in chapters are shared by all programs.
package typed

import "github.com/codexgen/codexgen/internal/diag"

// A Program is the chapters that were asked for and have no fault, in the order given.
// The chapters that they cite are reached through their definitions.
type Program struct {
	Chapters []*Chapter

	Read   []string // the paths of all chapters that were read, cited or faulty ones too
	Missed []string // paths at which a cited chapter that was not found may yet appear

	WideIntegers, WideReals, WideAtomics bool // they have 64 bits
	Watches                              Watches
}

// Watches says what lowering leaves for the evaluator to show. With any, the program is for no other back end.
type Watches struct {
	Checks bool // values that have Bounds, and addresses
	Steps  bool // calls, lets, branches and results
}

// A Chapter is one source file.
type Chapter struct {
	Title    string
	Pos      diag.Pos // of the title; Pos.File is the file
	Prose    string   // what stands before the first section or declaration
	Builtin  bool
	Defs     []*Def     // in source order
	Uses     []*Chapter // the others whose names it uses, but for the built-in ones
	Warnings diag.List
}

// A Def is a function, or a constant if it has no parameters.
//
// Of the built-in definitions, those with Device set are the operations of that effect which
// are no primitives, such as the loads and stores of other formats.
type Def struct {
	Name       string
	Pos        diag.Pos // of the name
	Prose      string   // the lines just above it, joined by newlines
	Chapter    *Chapter
	Device     bool // it declares [Device]
	TypeParams []*TypeParam
	Params     []*Local
	Result     Type
	Body       Expr
	Uses       []*Def // each definition that Body names, once
}

// A Local is a parameter or a bound name. Locals are told apart by address, not by name.
// A name in a pattern is bound twice if its arm has a guard: for the guard and for the arm.
type Local struct {
	Name    string
	Pos     diag.Pos
	Type    Type
	Written bool // the source names it; otherwise the checker has made it up
	Bounds  Type // of a parameter, as in a [Node]; or nil
}
