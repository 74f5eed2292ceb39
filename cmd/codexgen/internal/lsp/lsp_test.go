package lsp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/textproto"
	"strconv"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/codexgen/codexgen/internal/diag"
	"github.com/codexgen/codexgen/internal/testing/testenv"
)

func TestServerOutlivesPanicsAndBadMessages(t *testing.T) {
	faulty := maps.Clone(handlers)
	faulty["ask"] = ask(func(*query, *struct{}) (any, error) { panic("asked") })
	faulty["tell"] = change(func(*view, *struct{}) error { panic("told") })
	client, server := net.Pipe()
	ended := make(chan error)
	go func() { ended <- serve(context.WithoutCancel(t.Context()), server, Options{}, faulty) }()

	in := textproto.NewReader(bufio.NewReader(client))
	for _, step := range [][]string{
		{`"id":1,"method":"textDocument/hover"`, "initialize comes first"},
		{`"id":2,"method":"initialize","params":{"capabilities":{}}`, "hoverProvider"},
		{`"id":3,"method":"ask","params":{}`, "logMessage", `"code":-32603,"message":"internal error: asked`},
		{`"method":"tell","params":{}`, "internal error: told"},
		{`"method":"$/unheardOf"`},
		{`"id":4,"method":"unheardOf"`, `"code":-32601`},
		{`"id":5,"method":"textDocument/hover","params":{"position":"here"}`, `"code":-32602`},
		{`"method":"textDocument/didOpen","params":[]`, "logMessage"},
		{`"id":6,"method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:1"},"position":{"line":9,"character":9}}`, `"result":null`},
		{`"id":7,"method":"workspace/symbol","params":{"query":""}`, `"result":[]`},
		{`"method":"exit"`},
	} {
		message := `{"jsonrpc":"2.0",` + step[0] + "}"
		_, err := fmt.Fprintf(client, "Content-Length: %d\r\n\r\n%s", len(message), message)
		testenv.Must(t, err)
		for _, want := range step[1:] {
			header, err := in.ReadMIMEHeader()
			testenv.Must(t, err)
			size, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
			if got, _ := io.ReadAll(io.LimitReader(in.R, size)); !strings.Contains(string(got), want) {
				t.Fatalf("%s gives %s, want %s", message, got, want)
			}
		}
	}
	if err := <-ended; err == nil {
		t.Error("exit without shutdown is no error")
	}
}

func TestPositionsInTheEditorsTerms(t *testing.T) {
	for raw, want := range map[string]protocol.Position{
		"a\nb|":                {Line: 1, Character: 1},
		"a\r\n\r\nb|\r\n":      {Line: 2, Character: 1},
		"a\rb|":                {Line: 1, Character: 1},
		"\uFEFFa|":             {Character: 2},
		"\u00e9 |":             {Character: 2},
		"e\u0301|e\u0301":      {Character: 2},
		"e\u0301\n𝑥e\u0301 |":  {Line: 1, Character: 5},
		"\u1112\u1161\u11ab |": {Character: 4}, // three that compose to one
		"\u0958\U0001D15E|":    {Character: 3}, // two that grow when composed
		"a" + strings.Repeat("\u0301", 40) + " |": {Character: 42},
	} {
		decoded, err := io.ReadAll(diag.Decode(strings.NewReader(raw)))
		testenv.Must(t, err)
		text, offset := newText(raw), int32(strings.IndexByte(string(decoded), '|'))
		if text.composed != string(decoded) || text.position(offset) != want || text.offset(want) != offset {
			t.Errorf("%+q: | is at %v, want %v; back at %d, want %d", raw, text.position(offset), want, text.offset(want), offset)
		}
	}
	text := newText("e\u0301\r\nb")
	for position, want := range map[protocol.Position]int32{{Character: 99}: 2, {Line: 99}: 5, {Character: 1}: 1} {
		if got := text.offset(position); got != want {
			t.Errorf("%v is at %d, want %d", position, got, want)
		}
	}
}
