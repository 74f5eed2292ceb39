package shader

// maxGroups is how many workgroups WebGPU allows on one axis.
const maxGroups = 65535

// Dispatch returns the workgroups on each axis, and the values of the overrides,
// with which the entry runs exactly the threads of a pass. Shared is its words of shared memory, or 0 for the default.
func (e *Entry) Dispatch(threads, workgroup [3]int, shared int) (groups [3]int, overrides map[string]int) {
	overrides = map[string]int{}
	if e.Shared != "" && shared > 0 {
		overrides[e.Shared] = shared
	}
	for axis, name := range e.Workgroup {
		overrides[name] = workgroup[axis]
	}
	for axis := range groups {
		groups[axis] = divideUp(threads[axis], workgroup[axis])
	}
	for axis, name := range e.Threads {
		// A limit that stops no thread would still cost a branch.
		if threads[axis]%workgroup[axis] != 0 || groups[axis] > maxGroups {
			overrides[name] = threads[axis]
		}
	}
	if wanted := groups[0]; wanted > maxGroups {
		groups[1] = divideUp(wanted, maxGroups)
		groups[0] = divideUp(wanted, groups[1])
		if e.Groups != "" {
			overrides[e.Groups] = wanted
		}
	}
	return groups, overrides
}

func divideUp(a, b int) int { return (a + b - 1) / b }
