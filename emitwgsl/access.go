package emitwgsl

import (
	"maps"
	"slices"
	"strings"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
)

// An access is a way to touch a buffer. Each that an entry uses is a function, whose name ends in it.
type access string

// accessOf returns what a load, a store or an atomic does, and to which buffer.
func accessOf(s ir.Stmt) (*ir.Buffer, access) {
	of := func(verb access, unit ir.Unit) access {
		if unit == ir.Word {
			return verb
		}
		return verb + "_" + access(unit.String())
	}
	switch s := s.(type) {
	case *ir.Load:
		return s.Buffer, of("load", s.Unit)
	case *ir.Store:
		return s.Buffer, of("store", s.Unit)
	case *ir.Atomic:
		return s.Buffer, access("atomic_" + s.Op.String())
	case *ir.Let, *ir.Call, *ir.Nest, *ir.Barrier:
		panic("the statement touches no buffer itself")
	default:
		panic(diag.Unhandled(s))
	}
}

// accessors holds the function for each access. All branch: see [module.returnIfInside].
var accessors = map[access]string{
	"load": `fn $name(i: i32) -> i32 {
  if u32(i) < $length {
    return $read;
  }
  return 0;
}`,
	"load_half": `fn $name(n: i32) -> i32 {
  let i = n >> 1;
  if u32(i) < $length {
    return ($read >> (u32(n & 1) * 16)) & 0xffff;
  }
  return 0;
}`,
	"store": `fn $name(i: i32, value: i32) {
  if u32(i) < $length {
    $write;
  }
}`,
	"store_half": `// Another thread may be storing the word's other half.
fn $name(n: i32, value: i32) {
  let i = n >> 1;
  if u32(i) < $length {
    let shift = u32(n & 1) * 16;
    loop {
      let old = atomicLoad(&$word);
      let merged = old ^ ((((old >> shift) ^ value) & 0xffff) << shift);
      if atomicCompareExchangeWeak(&$word, old, merged).exchanged {
        break;
      }
    }
  }
}`,
	"atomic_add": `fn $name(i: i32, value: i32) -> i32 {
  if u32(i) < $length {
    return atomicAdd(&$word, value);
  }
  return 0;
}`,
	"atomic_exchange": `fn $name(i: i32, value: i32) -> i32 {
  if u32(i) < $length {
    return atomicExchange(&$word, value);
  }
  return 0;
}`,
	"atomic_cas": `// WGSL's swap may fail though the word is as expected. Then this tries again.
fn $name(i: i32, expected: i32, value: i32) -> i32 {
  var old = 0;
  if u32(i) < $length {
    loop {
      let attempt = atomicCompareExchangeWeak(&$word, expected, value);
      old = attempt.old_value;
      if attempt.exchanged || old != expected {
        break;
      }
    }
  }
  return old;
}`,
}

// needsAtomics reports whether b must be an array of atomics, which a host binds as it does any other.
func needsAtomics(b *ir.Buffer) bool { return b.Atomic || b.Halved }

func elementType(b *ir.Buffer) string {
	if needsAtomics(b) {
		return "atomic<i32>"
	}
	return "i32"
}

// accessors writes the guarded functions through which the entry touches b.
func (m *module) accessors(b *ir.Buffer, length string) {
	g := m.globals[b]
	word := g.name + "[i]"
	read, write := word, word+" = value"
	if needsAtomics(b) {
		read, write = "atomicLoad(&"+word+")", "atomicStore(&"+word+", value)"
	}
	for _, a := range slices.Sorted(maps.Keys(g.accessors)) {
		m.blank()
		m.line(strings.NewReplacer("$name", g.accessors[a], "$length", length, "$word", word, "$read", read, "$write", write).Replace(diag.Row(accessors, a)))
	}
}

// access spells a load, a store or an atomic.
func (f *function) access(s ir.Stmt) phrase {
	b, a := accessOf(s)
	return call(f.globals[b].accessors[a], f.phrases(ir.Operands(s)...)...)
}
