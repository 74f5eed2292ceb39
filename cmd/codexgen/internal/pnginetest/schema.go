package pnginetest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A shape says what a form may hold. Errors start with pngine's code for them.
type shape struct {
	required, optional keys
	children           map[string]children
}

// keys holds the test of each key's value.
type keys map[string]kind

type kind func(d Document, value any) error

type children struct {
	least, most int
	shape
}

const many = math.MaxInt32

var (
	count   = integer(0, math.MaxUint32)
	binding = integer(0, 255)
	passes  = vector(0, 2048, names("compute-pass", "render-pass"))
	factor  = member("zero one")

	blendHalf = children{1, 1, shape{required: keys{"src-factor": factor, "dst-factor": factor, "operation": member("add subtract")}}}
	stageKeys = keys{"module": names("shader-module"), "entry": is[Symbol]}
	layoutKey = keys{"name": is[Symbol], "layout": either(member("auto"), names("pipeline-layout"))}
	groupsKey = keys{"bind-groups": vector(0, 4, names("bind-group"))}
)

var topLevel = map[string]shape{
	"shader-module": {required: keys{"name": is[Symbol], "code": is[string]}},
	"data":          {required: keys{"name": is[Symbol], "float32": vector(1, many, is[float64])}},
	"buffer": {
		required: keys{"name": is[Symbol], "usage": vector(1, many, member("vertex index uniform storage copy-src copy-dst indirect"))},
		optional: keys{"size": count, "data": names("data")},
	},
	"bind-group-layout": {
		required: keys{"name": is[Symbol]},
		children: map[string]children{"entry": {0, many, shape{
			required: keys{"binding": binding, "visibility": vector(1, 3, member("vertex fragment compute"))},
			children: map[string]children{"buffer": {1, 1, shape{optional: keys{"type": member("uniform storage read-only-storage")}}}},
		}}},
	},
	"pipeline-layout": {required: keys{"name": is[Symbol], "bind-group-layouts": vector(0, 4, names("bind-group-layout"))}},
	"compute-pipeline": {
		required: layoutKey,
		children: map[string]children{"compute": {1, 1, shape{
			required: stageKeys,
			children: map[string]children{"constant": {0, many, shape{required: keys{"name": is[Symbol], "value": count}}}},
		}}},
	},
	"render-pipeline": {
		required: layoutKey,
		children: map[string]children{
			"vertex": {1, 1, shape{required: stageKeys}},
			"fragment": {1, 1, shape{required: stageKeys, children: map[string]children{"target": {1, 1, shape{
				required: keys{"format": member("preferred-canvas-format")},
				children: map[string]children{"blend": {0, 1, shape{children: map[string]children{"color": blendHalf, "alpha": blendHalf}}}},
			}}}}},
			"primitive": {0, 1, shape{optional: keys{"topology": member("triangle-list triangle-strip")}}},
		},
	},
	"bind-group": {
		required: keys{"name": is[Symbol], "layout": names("compute-pipeline", "render-pipeline")},
		children: map[string]children{"entry": {1, many, shape{
			required: keys{"binding": binding, "buffer": names("buffer")},
		}}},
	},
	"compute-pass": {
		required: keys{"name": is[Symbol], "pipeline": names("compute-pipeline")},
		optional: groupsKey,
		children: map[string]children{
			"dispatch":          {0, many, shape{required: keys{"workgroups": vector(1, 3, integer(0, 65535))}}},
			"dispatch-indirect": {0, many, shape{required: keys{"buffer": names("buffer")}, optional: keys{"offset": count}}},
		},
	},
	"render-pass": {
		required: keys{"name": is[Symbol], "pipeline": names("render-pipeline")},
		optional: groupsKey,
		children: map[string]children{
			"color-attachment": {1, 1, shape{
				required: keys{"view": member("context-current-texture"), "load-op": member("clear load"), "store-op": member("store discard")},
				optional: keys{"clear-value": vector(4, 4, is[float64])},
			}},
			"draw": {1, many, shape{required: keys{"vertex-count": count}, optional: keys{"instance-count": count}}},
		},
	},
	"queue": {
		required: keys{"name": is[Symbol]},
		children: map[string]children{"write-buffer": {1, many, shape{required: keys{"buffer": names("buffer"), "data": member("pngine-inputs")}}}},
	},
	"frame": {
		required: keys{"name": is[Symbol], "perform": passes},
		optional: keys{"init": vector(0, 2048, names("compute-pass")), "before": vector(0, 2048, names("queue"))},
	},
}

var reserved = strings.Fields(`auto canvas all context-current-texture preferred-canvas-format pngine-inputs
	scene-time-inputs pointer-inputs canvas-width canvas-height time-total time-delta`)

func (d Document) declare(f *Form) error {
	_, known := topLevel[f.Head]
	switch name := f.symbol("name"); {
	case !known:
		return fmt.Errorf("unknown_form %s", f.Head)
	case name == "":
		return fmt.Errorf("missing_required_key :name of %s", f.Head)
	case slices.Contains(reserved, string(name)):
		return fmt.Errorf("the name %s is reserved", name)
	case d[name] != nil:
		return fmt.Errorf("the name %s is declared twice", name)
	default:
		d[name] = f
		return nil
	}
}

func (d Document) checkTop(f *Form) error { return d.checkShape(f, topLevel[f.Head]) }

func (d Document) checkShape(f *Form, s shape) error {
	if err := d.checkKeys(f, s); err != nil {
		return err
	}
	for _, child := range f.Children {
		allowed, known := s.children[child.Head]
		if !known {
			return fmt.Errorf("unknown_form %s in %s", child.Head, f.Head)
		}
		if err := d.checkShape(child, allowed.shape); err != nil {
			return err
		}
	}
	for head, allowed := range s.children {
		if n := len(f.children(head)); n < allowed.least {
			return fmt.Errorf("positional_missing %s", head)
		} else if n > allowed.most {
			return fmt.Errorf("positional_too_many %s", head)
		}
	}
	return nil
}

func (d Document) checkKeys(f *Form, s shape) error {
	kinds := keys{}
	maps.Copy(kinds, s.required)
	maps.Copy(kinds, s.optional)
	for key, value := range f.Keys {
		if kinds[key] == nil {
			return fmt.Errorf("unknown_key :%s of %s", key, f.Head)
		}
		if err := kinds[key](d, value); err != nil {
			return fmt.Errorf("%w in :%s", err, key)
		}
	}
	for key := range s.required {
		if f.Keys[key] == nil {
			return fmt.Errorf("missing_required_key :%s of %s", key, f.Head)
		}
	}
	return nil
}

// require returns an error unless ok is true.
func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func is[T any](_ Document, value any) error {
	_, ok := value.(T)
	return require(ok, "wrong_underlying %v", value)
}

func integer(least, most float64) kind {
	return func(d Document, value any) error {
		switch n, ok := value.(float64); {
		case !ok:
			return is[float64](d, value)
		case n < least:
			return fmt.Errorf("number_below_min %v", n)
		case n > most:
			return fmt.Errorf("number_above_max %v", n)
		default:
			return require(n == math.Trunc(n), "number_not_integer %v", n)
		}
	}
}

func member(members string) kind {
	return func(_ Document, value any) error {
		symbol, _ := value.(Symbol)
		return require(slices.Contains(strings.Fields(members), string(symbol)), "not_member %v", value)
	}
}

func names(heads ...string) kind {
	return func(d Document, value any) error {
		symbol, _ := value.(Symbol)
		return require(d[symbol] != nil && slices.Contains(heads, d[symbol].Head), "not_cross_ref %v", value)
	}
}

func either(a, b kind) kind {
	return func(d Document, value any) error {
		return require(a(d, value) == nil || b(d, value) == nil, "union_no_branch_matched %v", value)
	}
}

func vector(least, most int, item kind) kind {
	return func(d Document, value any) error {
		if err := is[[]any](d, value); err != nil {
			return err
		}
		items := value.([]any)
		for _, v := range items {
			if err := item(d, v); err != nil {
				return err
			}
		}
		return require(least <= len(items) && len(items) <= most, "a vector of %d items", len(items))
	}
}
