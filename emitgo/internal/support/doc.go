// Package support is the code that every generated package starts with. Nothing
// imports it: emitgo joins its files into one and gives that the name of the
// generated package. It is kept as a package so that it is vetted and tested.
//
// It imports the standard library only. Each of its names is cx and a capital, with
// no underscore, or if exported starts with Codexgen_. That keeps clear of the
// names made from chapters and of those that people write beside them.
package support
