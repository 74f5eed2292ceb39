package main

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/starter"
)

var initCommand = &command{
	name:    "init",
	args:    "DIR",
	summary: "start a Go package of kernels",
	details: `Init writes a chapter, its plan, a Go file with the go:generate line, an example and a
.gitattributes into DIR, and a go.mod if DIR is in no module. It overwrites nothing.`,
	examples: []string{"codexgen init kernels"},
	setup:    func(*flag.FlagSet) action { return initPackage },
}

func initPackage(_ context.Context, paths []string) error {
	if len(paths) > 1 {
		return usagef("give one folder, not %d", len(paths))
	}
	dir := filepath.Clean(paths[0])
	made, err := starter.Write(dir)
	if err != nil {
		return err
	}
	for _, path := range made.Paths {
		fmt.Println("wrote", path)
	}
	fmt.Println("\nNext:")
	switch {
	case strings.Contains(dir, " "):
		fmt.Printf("  cd \"%s\"\n", dir)
	case dir != ".":
		fmt.Println("  cd", dir)
	}
	fmt.Printf("  go generate\n  go test\n  %s run -o rings.png .\n", made.Command)
	return nil
}
