package lower

import (
	"slices"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/ir"
	"github.com/codexgen/codexgen/internal/typed"
)

// These limits make specialisation end, and soon, whatever the chapter.
// An overrun is a panic with its diagnostic, which [kernel.attempt] recovers.
const (
	maxSteps  = 1 << 20 // expressions and parts of values visited for one entry
	maxDepth  = 1000    // calls being lowered, one inside another
	maxStates = 100     // specialised definitions that tail-call one another
	maxParams = 240     // scalar arguments of a call, which leaves room for indices within WGSL's 255
)

// A chapter holds what the entries of one chapter share.
type chapter struct {
	widths
	usage
	unsignedWords
	shapes
	watches  typed.Watches
	faults   diag.List
	helpers  map[signature]*helper // those that touch no buffer
	statics  map[*typed.Def]value  // the constants that hold lists or functions
	tables   map[tableKey]*ir.Table
	barriers map[*ir.Func]bool // the functions that reach a barrier
}

func newChapter(w widths, watches typed.Watches) *chapter {
	return &chapter{
		widths:        w,
		usage:         newUsage(),
		unsignedWords: newUnsignedWords(),
		watches:       watches,
		helpers:       map[signature]*helper{},
		statics:       map[*typed.Def]value{},
		tables:        map[tableKey]*ir.Table{},
		barriers:      map[*ir.Func]bool{},
		shapes:        newShapes(),
	}
}

func lowerChapter(source *typed.Chapter, entries []*typed.Def, w widths, watches typed.Watches) (*ir.Chapter, error) {
	c := newChapter(w, watches)
	lowered := &ir.Chapter{Name: source.Title, Doc: source.Prose, Pos: source.Pos, Wide: w.integer == ir.I64}
	for _, def := range entries {
		entry, overrun := c.lowerEntry(def)
		if overrun != nil {
			return nil, append(c.faults, overrun).Refuse()
		}
		entry.Chapter = lowered
		lowered.Entries = append(lowered.Entries, entry)
	}
	if len(c.faults) == 0 { // The IR is not well formed otherwise.
		c.checkBarriers(lowered.Entries)
	}
	if len(c.faults) > 0 {
		return nil, c.faults.Refuse()
	}
	for _, entry := range lowered.Entries {
		sizeSharedMemory(entry)
		findInPlace(entry)
	}
	lowered.Records = c.records
	collect(lowered)
	return lowered, nil
}

// spend charges work to the entry, and gives the entry up once it has had its share.
func (k *kernel) spend(steps int) {
	if k.steps += steps; k.steps > maxSteps {
		panic(diag.Errorf(k.def.Pos, "%s is too large: translating it takes more than %d steps", k.def.Name, maxSteps).
			Suggest("look for a record or a function argument that doubles in size from one call to the next"))
	}
}

// descend enters a call, and returns the function that leaves it.
func (k *kernel) descend(c call) (ascend func()) {
	if k.calls = append(k.calls, c); len(k.calls) > maxDepth {
		panic(k.tooDeep())
	}
	return func() { k.calls = k.calls[:len(k.calls)-1] }
}

// tooDeep explains the calls that are being lowered. A definition that gives a function is lowered
// in place, and so is a call of that function, so a loop that is written that way has no end.
func (k *kernel) tooDeep() *diag.Diagnostic {
	seen := map[diag.Pos]bool{}
	for _, c := range slices.Backward(k.calls) {
		if _, curried := c.def.Result.(*typed.Func); curried && seen[c.pos] && len(c.def.Params) > 0 {
			return diag.Errorf(c.pos, "%s gives a function, so this call is no tail call: a surplus argument is applied after it", c.def.Name).
				Suggest("give %s a parameter for every argument, and a signature with one arrow: A, B -> C", c.def.Name)
		}
		seen[c.pos] = true
	}
	return diag.Errorf(k.calls[maxDepth].pos, "calls are nested more than %d deep here", maxDepth).
		Suggest("recursion must be a tail call, and cannot build a function or a list")
}
