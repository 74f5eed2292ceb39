package diag

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// Recover turns a panic into an internal error at pos and adds that to l. It must be deferred.
// Each stage defers it, or [Recover], around its work on an entry, and first on each goroutine that it starts.
func (l *List) Recover(pos Pos) {
	if reason := recover(); reason != nil {
		*l = append(*l, internalError(pos, reason))
	}
}

// Guard runs work under [List.Recover].
func (l *List) Guard(pos Pos, work func()) {
	defer l.Recover(pos)
	work()
}

// Recover is like [List.Recover], for a function that returns the error.
func Recover(err *error, pos Pos) {
	if reason := recover(); reason != nil {
		*err = internalError(pos, reason)
	}
}

func internalError(pos Pos, reason any) *Diagnostic {
	d := Errorf(pos, "internal error: %v (%s)", reason, panicSite())
	d.kind = internal
	return d.Suggest("this is a fault in codexgen; please report it, with the source that causes it")
}

// panicSite returns the line of codexgen that began the panic under way.
// That is the oldest on the stack, since a deferred function may have passed it on.
func panicSite() (site string) {
	callers := make([]uintptr, 100)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for panicking, more := false, true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "runtime.gopanic" {
			panicking = true
		} else if panicking && strings.Contains(frame.Function, "/codexgen/") {
			panicking, site = false, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line)
		}
	}
	return site
}

// Unhandled returns what to panic with when a switch has no arm for value, or a table no row.
// The linters then require an arm for every kind of node, and for every constant of a type.
func Unhandled(value any) string {
	if kind := reflect.ValueOf(value).Kind(); kind == reflect.Pointer || kind == reflect.Struct {
		return fmt.Sprintf("no case for %T", value)
	}
	return fmt.Sprintf("no case for %T %v", value, value)
}

// Row returns what a table holds for key, which it must.
func Row[K comparable, V any](table map[K]V, key K) V {
	row, ok := table[key]
	if !ok {
		panic(Unhandled(key))
	}
	return row
}
