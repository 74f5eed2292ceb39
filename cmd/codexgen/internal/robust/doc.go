// Package robust holds the tests that give every stage odd text: fuzzed, hostile,
// or saved as some editor saves it. It runs no kernel, so it builds quickly for fuzzing.
package robust
