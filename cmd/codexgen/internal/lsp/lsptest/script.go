package lsptest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/unicode/norm"
)

// Setup gives a script what [Command] needs.
func Setup(env *testscript.Env) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	env.Defer(cancel)
	env.Values[scriptKey{}] = &script{ctx: ctx}
}

// Command is the editor command of a script. A PLACE is some text of the file, with ‸ at the cursor.
// In PLACE, OLD and NEW, ↵ is a line end. A range is printed as path:line «its text».
//
//	editor start ARG...              run codexgen lsp ARG... in the script's folder
//	editor stop
//	editor open FILE [FROM]          these three then print every fault that is shown
//	editor type FILE OLD NEW
//	editor mangle FILE               with a byte order mark, CRLF and accents apart
//	editor show FILE                 open one for which no faults are sent
//	editor close FILE
//	editor settle FILE faulty|clean  wait until it is shown so, and print every fault
//	editor tell METHOD JSON          send a notification
//	editor ask METHOD FILE PLACE [JSON]   print the answer to textDocument/METHOD, with more parameters
//	editor call METHOD JSON
//	editor apply                     carry out the edits of the last answer, and print every fault
//	editor text FILE
//	editor colours FILE
func Command(ts *testscript.TestScript, fails bool, args []string) {
	s := ts.Value(scriptKey{}).(*script)
	s.ts = ts
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "↵", "\n")
	}
	err := s.do(args[0], append(args[1:], "", "", "", ""))
	if !fails {
		ts.Check(err)
	} else if err == nil {
		ts.Fatalf("it did not fail")
	} else {
		s.print(err)
	}
}

type scriptKey struct{}

type script struct {
	*Editor
	ctx    context.Context
	ts     *testscript.TestScript
	answer *answer
}

type answer struct {
	path   string // that was asked about
	result any
}

func (s *script) print(values ...any) {
	_, err := fmt.Fprintln(s.ts.Stdout(), values...)
	s.ts.Check(err)
}

func (s *script) do(verb string, args []string) (err error) {
	switch path := args[0]; verb {
	case "start":
		server := exec.CommandContext(s.ctx, "codexgen", append([]string{"lsp"}, args[:slices.Index(args, "")]...)...)
		server.Dir = s.ts.MkAbs(".")
		server.Env = append(server.Environ(), "XDG_CACHE_HOME=", "HOME="+s.ts.Getenv("HOME"), "LocalAppData="+s.ts.Getenv("HOME"))
		s.Editor, err = Start(s.ctx, server)
		return err
	case "stop":
		return s.Stop(s.ctx)
	case "open":
		return s.retype(path, s.Text(cmp.Or(args[1], path)))
	case "type":
		before, after := s.cut(path, args[1])
		return s.retype(path, before+args[2]+after)
	case "mangle":
		return s.retype(path, "\uFEFF"+strings.ReplaceAll(norm.NFD.String(s.Text(path)), "\n", "\r\n"))
	case "show":
		return s.Type(s.ctx, path, s.Text(path))
	case "close":
		return s.Close(s.ctx, path)
	case "settle":
		for len(s.Faults[path]) > 0 != (args[1] == "faulty") {
			s.ts.Check(s.Await(s.ctx, path))
		}
		return s.printFaults()
	case "tell":
		return s.Notify(s.ctx, args[0], s.object(args[1]))
	case "call":
		return s.show("", args[0], s.object(args[1]))
	case "ask":
		return s.ask(args[0], args[1], args[2], s.object(args[3]))
	case "apply":
		return s.apply()
	case "text":
		s.print(strings.TrimSuffix(s.Text(path), "\n"))
		return nil
	case "colours":
		return s.colours(path)
	}
	return fmt.Errorf("an editor cannot %s", verb)
}

func (s *script) object(text string) (o Object) {
	s.ts.Check(json.Unmarshal([]byte(cmp.Or(text, "{}")), &o))
	return o
}

// cut splits a file at the first place where it has the text, with accents in either form.
func (s *script) cut(path, text string) (before, after string) {
	for _, form := range []string{text, norm.NFD.String(text)} {
		if before, after, found := strings.Cut(s.Text(path), form); found {
			return before, after
		}
	}
	s.ts.Fatalf("%s has no %q", path, text)
	return "", ""
}

func (s *script) retype(path, text string) error {
	s.ts.Check(s.Type(s.ctx, path, text))
	return s.showFaults()
}

func (s *script) showFaults() error {
	s.ts.Check(s.Await(s.ctx, ""))
	return s.printFaults()
}

func (s *script) printFaults() error {
	for _, path := range slices.Sorted(maps.Keys(s.Faults)) {
		for _, fault := range s.Faults[path] {
			s.print(s.spell(path, fault))
		}
	}
	_, err := s.ts.Stdout().Write(nil) // so that an earlier command's output is gone
	return err
}

func (s *script) ask(method, path, place string, params Object) error {
	left, right, _ := strings.Cut(place, "‸")
	before, after := s.cut(path, left+right)
	if text := s.Text(path); text[len(before):len(text)-len(after)] != left+right {
		left = norm.NFD.String(left)
	}
	at := Position(before + left)
	params["textDocument"], params["position"], params["range"] = Object{"uri": s.URI(path)}, at, Object{"start": at, "end": at}
	return s.show(path, "textDocument/"+method, params)
}

// show prints an answer, with a line for each item if it is a list.
func (s *script) show(path, method string, params Object) error {
	result, err := s.Call(s.ctx, method, params)
	if err != nil {
		return err
	}
	s.answer = &answer{path, result}
	items, _ := result.([]any)
	if len(items) == 0 {
		items = []any{result}
	}
	for _, item := range items {
		s.print(s.spell(path, item))
	}
	if at, ok := result.(Object); ok && at["uri"] != nil {
		s.ts.Setenv("FOUND", s.Path(at["uri"]))
	}
	return nil
}

// spell writes JSON briefly, with each range as the text that it covers.
func (s *script) spell(path string, value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, s.spell(path, item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Object:
		if value["uri"] != nil {
			return s.spell(s.Path(value["uri"]), value["range"])
		}
		if value["start"] != nil {
			text := s.Text(path)
			covered := norm.NFC.String(text[Offset(text, value["start"]):Offset(text, value["end"])])
			return fmt.Sprintf("%s:%v «%s»", path, value["start"].(Object)["line"].(float64)+1, strings.ReplaceAll(covered, "\n", "↵"))
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if strings.HasPrefix(key, "file:") {
				parts = append(parts, s.spell(s.Path(key), value[key]))
			} else if key != "source" && key != "sortText" {
				parts = append(parts, key+"="+s.spell(path, value[key]))
			}
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	return strings.ReplaceAll(fmt.Sprint(value), "\n", "↵")
}

// apply carries out a rename, or the first quick fix or completion.
func (s *script) apply() error {
	result := s.answer.result
	if items, ok := result.([]any); ok {
		result = items[0]
	}
	edit := result.(Object)
	if edit["edit"] != nil {
		edit = edit["edit"].(Object)
	} else if edit["textEdit"] != nil {
		more, _ := edit["additionalTextEdits"].([]any)
		edit = Object{"changes": Object{s.URI(s.answer.path): append(more, edit["textEdit"])}}
	}
	for uri, edits := range edit["changes"].(Object) {
		path := s.Path(uri)
		text := s.Text(path)
		for _, e := range slices.Backward(edits.([]any)) {
			r := e.(Object)["range"].(Object)
			text = text[:Offset(text, r["start"])] + e.(Object)["newText"].(string) + text[Offset(text, r["end"]):]
		}
		s.ts.Check(s.Type(s.ctx, path, text))
	}
	return s.showFaults()
}

// colours prints each line of a file as its semantic tokens: text/type, and +modifier for each.
func (s *script) colours(path string) error {
	result, err := s.Call(s.ctx, "textDocument/semanticTokens/full", Object{"textDocument": Object{"uri": s.URI(path)}})
	if err != nil {
		return err
	}
	legend := s.Capabilities["semanticTokensProvider"].(Object)["legend"].(Object)
	var line, character float64
	text, out := s.Text(path), "1"
	for token := range slices.Chunk(result.(Object)["data"].([]any), 5) {
		if down := token[0].(float64); down > 0 {
			line, character = line+down, 0
			out += "\n" + strconv.Itoa(int(line)+1)
		}
		character += token[1].(float64)
		start := Offset(text, Object{"line": line, "character": character})
		end := Offset(text, Object{"line": line, "character": character + token[2].(float64)})
		out += fmt.Sprintf(" %s/%s", norm.NFC.String(text[start:end]), legend["tokenTypes"].([]any)[int(token[3].(float64))])
		for bit, name := range legend["tokenModifiers"].([]any) {
			if int(token[4].(float64))&(1<<bit) != 0 {
				out += "+" + name.(string)
			}
		}
	}
	s.print(out)
	return nil
}
