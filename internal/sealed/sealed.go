// Package sealed lets the public packages hand each other internal values
// without promising anything about them. A public result embeds a Box, and
// only code in this module can open it.
package sealed

// A Box holds a value out of reach of other modules.
type Box[T any] struct{ value T }

// Seal puts value in a Box.
func Seal[T any](value T) Box[T] { return Box[T]{value} }

// Open returns the value in a Box, or in anything that embeds one.
func Open[T any](box interface{ open() T }) T { return box.open() }

func (b Box[T]) open() T { return b.value }
