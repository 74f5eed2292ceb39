// Package pnginetest stands in for pngine in tests. It reads a document by the
// rules of pngine 3.0.0, and plays it on WebGPU.
//
// It shares no code with the writer. It knows the forms that a program of
// buffers and passes needs, and refuses the rest of the format as unknown.
package pnginetest

import "fmt"

// A Form is a head with keys and children. The value of a key is a float64, a
// [Symbol], a string, or a []any of those.
type Form struct {
	Head     string         `json:"head"`
	Keys     map[string]any `json:"keys"`
	Children []*Form        `json:"children"`
}

// A Symbol is a name, or a member of an enumeration.
type Symbol string

// A Document holds top-level forms by name.
type Document map[Symbol]*Form

// Read returns a valid document, or the first rule that text breaks. As in
// pngine, each override that has a constant is rewritten as a const.
func Read(text []byte) (Document, error) {
	forms, err := parse(string(text))
	if err != nil {
		return nil, err
	}
	d := Document{}
	for _, f := range forms {
		if err := d.declare(f); err != nil {
			return nil, err
		}
	}
	for _, check := range []func(*Form) error{d.checkTop, d.checkRules} {
		for _, f := range forms {
			if err := check(f); err != nil {
				return nil, fmt.Errorf("%s: %w", f.Keys["name"], err)
			}
		}
	}
	if err := d.specialise(forms); err != nil {
		return nil, err
	}
	return d, d.checkRoom()
}

// Count returns how many top-level forms have the head.
func (d Document) Count(head string) (n int) {
	for _, f := range d {
		if f.Head == head {
			n++
		}
	}
	return n
}

// follow returns the form that a key of f names, or nil.
func (d Document) follow(f *Form, key string) *Form { return d[f.symbol(key)] }

func (f *Form) symbol(key string) Symbol {
	symbol, _ := f.Keys[key].(Symbol)
	return symbol
}

func (f *Form) vector(key string) []any {
	vector, _ := f.Keys[key].([]any)
	return vector
}

func (f *Form) number(key string, absent float64) float64 {
	if number, ok := f.Keys[key].(float64); ok {
		return number
	}
	return absent
}

func (f *Form) children(head string) (found []*Form) {
	for _, child := range f.Children {
		if child.Head == head {
			found = append(found, child)
		}
	}
	return found
}
