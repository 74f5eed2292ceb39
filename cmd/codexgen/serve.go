package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/gallery"
)

var serveCommand = &command{
	name:    "serve",
	args:    "[-addr HOST:PORT] [-plan P] [-export DIR] PATH...",
	summary: "play demos in a browser, on WebGPU and as Go built for wasm",
	details: `Serve shows a gallery of the demos, and reloads a picture whenever one of its chapters,
its plan or a seed is saved. It runs until it is interrupted.`,
	examples: []string{
		"codexgen serve kernels",
		"codexgen serve -addr 0.0.0.0:8080 -plan cobblestone 'apps/*/kernels'",
		"codexgen serve -export site kernels",
	},
	setup: func(flags *flag.FlagSet) action {
		s := &serveFlags{plan: planFlag(flags)}
		flags.StringVar(&s.addr, "addr", "127.0.0.1:8080", "listen on `host:port`; with no host, on loopback; port 0 is any free one")
		flags.StringVar(&s.export, "export", "", "write the gallery to `folder` as static files, and serve nothing")
		return s.run
	},
}

type serveFlags struct {
	plan         *string
	addr, export string
}

func (s *serveFlags) run(ctx context.Context, paths []string) error {
	config := gallery.Config{Patterns: paths, Plan: *s.plan, Report: func(err error) { fmt.Fprintln(os.Stderr, err) }}
	if s.export != "" {
		return newProgress().during("exporting", func() error { return gallery.Export(ctx, config, s.export) })
	}
	host, port, err := net.SplitHostPort(s.addr)
	if err != nil {
		return usagef("-addr takes HOST:PORT, such as 127.0.0.1:8080")
	}
	server, err := gallery.Listen(config, host, port)
	if err != nil {
		return err
	}
	fmt.Println("serving", server.URL())
	return server.Serve(ctx)
}
