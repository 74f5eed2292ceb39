package pnginetest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// The rules here are those past the schema, so every form has its shape. WGSL is
// only searched for declarations: WebGPU checks the rest when a document is played.

var (
	replacedPattern = regexp.MustCompile(`\b(PI|TAU|E)\b`)
	commentPattern  = regexp.MustCompile(`//.*`)
	bindingPattern  = regexp.MustCompile(`@group\(0\) @binding\((\d+)\) var<(uniform|storage)`)
)

func (d Document) checkRules(f *Form) error {
	switch f.Head {
	case "shader-module":
		word := replacedPattern.FindString(commentPattern.ReplaceAllString(f.code(), ""))
		return require(word == "", "pngine would replace %s with a number", word)
	case "buffer":
		return d.checkBuffer(f)
	case "compute-pipeline", "render-pipeline":
		return each(f.stages(), d.checkEntryPoint)
	case "compute-pass":
		return cmp.Or(require(len(f.Children) > 0, "it has no dispatch"), each(f.children("dispatch-indirect"), d.checkIndirect), d.checkPass(f))
	case "render-pass":
		return d.checkPass(f)
	case "queue":
		return each(f.Children, func(write *Form) error {
			buffer := d.follow(write, "buffer")
			return require(buffer.usedAs("copy-dst") && d.bytes(buffer) >= 16, "the time needs 16 bytes with the usage copy-dst")
		})
	case "frame":
		return checkFrame(f)
	}
	return nil
}

func each[T any](items []T, check func(T) error) error {
	for _, item := range items {
		if err := check(item); err != nil {
			return err
		}
	}
	return nil
}

func (f *Form) code() string { return f.Keys["code"].(string) }

func (f *Form) stages() []*Form {
	return slices.Concat(f.children("compute"), f.children("vertex"), f.children("fragment"))
}

func (f *Form) usedAs(usage string) bool {
	return slices.Contains(f.vector("usage"), any(Symbol(usage)))
}

func (d Document) dataBytes(buffer *Form) float64 {
	if data := d.follow(buffer, "data"); data != nil {
		return float64(4 * len(data.vector("float32")))
	}
	return 0
}

func (d Document) bytes(buffer *Form) float64 { return buffer.number("size", d.dataBytes(buffer)) }

func (d Document) checkBuffer(f *Form) error {
	size := d.bytes(f)
	return cmp.Or(
		require(size > 0, "it has no size"),
		require(size >= d.dataBytes(f), "it is smaller than its data"),
		require(size >= 16 || !f.usedAs("uniform"), "a uniform buffer needs 16 bytes"),
		require(!f.usedAs("uniform") || f.usedAs("copy-dst") || d.dataBytes(f) > 0, "setUniform needs the usage copy-dst"),
		require(size <= 128<<20, "it is larger than a storage binding may be"),
	)
}

func (d Document) checkEntryPoint(stage *Form) error {
	declared := regexp.MustCompile(fmt.Sprintf(`@%s\b[^{]*\bfn %s\(`, stage.Head, stage.symbol("entry")))
	return require(declared.MatchString(d.follow(stage, "module").code()), "there is no %s entry point %s", stage.Head, stage.symbol("entry"))
}

func (d Document) checkIndirect(dispatch *Form) error {
	buffer, offset := d.follow(dispatch, "buffer"), dispatch.number("offset", 0)
	return cmp.Or(
		require(buffer.usedAs("indirect"), "the buffer of a dispatch lacks the usage indirect"),
		require(int(offset)%4 == 0, "an offset is not a multiple of 4"),
		require(offset+12 <= d.bytes(buffer), "a dispatch lies outside its buffer"),
	)
}

// checkPass matches the pass's group against the bindings of its shaders.
func (d Document) checkPass(pass *Form) error {
	pipeline := d.follow(pass, "pipeline")
	bound := map[string]*Form{}
	for _, name := range pass.vector("bind-groups") {
		group := d[name.(Symbol)]
		if d.follow(group, "layout") != pipeline {
			return fmt.Errorf("%s was made for another pipeline", name)
		}
		for _, entry := range group.Children {
			bound[fmt.Sprint(entry.Keys["binding"])] = d.follow(entry, "buffer")
		}
	}
	return each(pipeline.stages(), func(stage *Form) error {
		declared := bindingPattern.FindAllStringSubmatch(d.follow(stage, "module").code(), -1)
		for _, match := range declared {
			if number, space := match[1], match[2]; bound[number] == nil {
				return fmt.Errorf("no group binds %s", number)
			} else if !bound[number].usedAs(space) {
				return fmt.Errorf("the buffer at %s lacks the usage %s", number, space)
			}
		}
		return require(len(bound) == len(declared), "a group has a surplus entry")
	})
}

func checkFrame(f *Form) error {
	once := f.vector("init")
	for i, name := range once {
		if slices.Contains(once[:i], name) || slices.Contains(f.vector("perform"), name) {
			return fmt.Errorf("%s is in :init and listed again", name)
		}
	}
	return nil
}

// DataBytes returns the least that the data section can take: a count, and for each blob
// an offset, a length and its bytes. It leaves out the descriptors that are JSON, and those of passes.
func (d Document) DataBytes() int {
	const count, place = 2, 8
	size := count
	for _, f := range d {
		switch f.Head {
		case "shader-module":
			size += place + len(f.code())
		case "data":
			size += place + 4*len(f.vector("float32"))
		case "compute-pipeline":
			size += place + 4 + len(f.Children[0].symbol("entry"))
		case "bind-group":
			size += place + 8 + 12*len(f.Children)
		}
	}
	return size
}

func (d Document) checkRoom() error {
	data := d.DataBytes()
	return cmp.Or(
		require(d.Count("compute-pass")+d.Count("render-pass") <= 32, "there are more than 32 passes"),
		require(d.Count("frame") <= 1, "only the first frame would play"),
		require(data <= 512<<10, "the player has no room for %d bytes of data", data),
	)
}

// specialise writes the constants into their modules, and then checks the sizes of workgroups.
func (d Document) specialise(forms []*Form) error {
	return each(forms, func(pipeline *Form) error {
		return each(pipeline.children("compute"), func(stage *Form) error {
			module := d.follow(stage, "module")
			return cmp.Or(each(stage.Children, module.fix), checkWorkgroup(module.code(), stage.symbol("entry")))
		})
	})
}

// fix gives an override of the module f the value of a constant.
func (f *Form) fix(constant *Form) error {
	name, value := constant.symbol("name"), strconv.FormatFloat(constant.number("value", 0), 'f', -1, 64)
	declaration := declarationOf(string(name))
	switch match := declaration.FindStringSubmatch(f.code()); {
	case match == nil:
		return fmt.Errorf("there is no override %s", name)
	case match[1] == "const" && match[2] != value:
		return fmt.Errorf("%s has two values in one module", name)
	}
	f.Keys["code"] = declaration.ReplaceAllLiteralString(f.code(), fmt.Sprintf("const %s: u32 = %s;", name, value))
	return nil
}

func declarationOf(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(override|const) ` + name + `: u32 = (\w+);`)
}

func checkWorkgroup(code string, entry Symbol) error {
	attribute := regexp.MustCompile(`@workgroup_size\((\w+)(?:, (\w+))?(?:, (\w+))?\)\s+fn ` + string(entry) + `\(`).FindStringSubmatch(code)
	if attribute == nil {
		return fmt.Errorf("%s has no workgroup size", entry)
	}
	threads, size := 1, 0
	for _, text := range attribute[1:] {
		if match := declarationOf(text).FindStringSubmatch(code); match != nil && match[1] == "const" {
			text = match[2]
		}
		var err error
		if size, err = strconv.Atoi(cmp.Or(text, "1")); err != nil {
			return fmt.Errorf("no constant fixes the workgroup of %s, so pngine would not check it", entry)
		}
		threads *= size
	}
	return require(threads >= 1 && threads <= 256 && size <= 64, "the workgroup of %s is past WebGPU's limits", entry)
}
