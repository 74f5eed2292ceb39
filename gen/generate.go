// Package gen is what codexgen makes of the chapters in testdata/gallery.
// Every other file here but the test is generated.
package gen

//go:generate go run ../cmd/codexgen gen -o . ../testdata/gallery
