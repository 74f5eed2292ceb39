package lsp

import (
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/workspace"
	"github.com/codexgen/codexgen/emitgo"
	"github.com/codexgen/codexgen/emitwgsl"
	"github.com/codexgen/codexgen/internal/diag"
)

// A report is the faults and warnings of a batch, by file. Each of its open files is there, even if it has none.
type report map[uri.URI]findings

type findings struct {
	of   *document // nil if the file is not open
	list []finding
}

type finding struct {
	protocol.Diagnostic
	fix *protocol.CodeAction // if it has an exact one
}

// maxFindings is how many are shown for one file.
const maxFindings = 1000

// report checks a batch once for each view. A panic becomes its one fault.
func (v *view) report(b batch) report {
	once, _ := v.reports.LoadOrStore(b, sync.OnceValue(func() (r report) {
		var faults diag.List
		faults.Guard(diag.Pos{}, func() { r = v.query().newReport(b, v.check(b)) })
		if faults != nil {
			return v.query().newReport(b, faults)
		}
		return r
	}))
	return once.(func() report)()
}

// check returns what gen would print for a batch.
func (v *view) check(b batch) diag.List {
	var faults, ofGo diag.List
	chapters, plans := v.inputs(b)
	loaded, err := workspace.Loader{Dialect: v.Dialect}.LoadFS(v, chapters, plans)
	faults.Add(err)
	faults = append(faults, loaded.Warnings...)
	program, demos := loaded.ForEmitters()
	var emitters sync.WaitGroup
	emitters.Go(func() { ofGo.Add(emitgo.Check(program, demos, emitgo.Options{Warn: ofGo.Add})) })
	if !v.Wide {
		_, err = emitwgsl.Emit(program, demos, emitwgsl.Options{Warn: faults.Add})
		faults.Add(err)
	}
	emitters.Wait()
	return append(faults, ofGo...).Sorted()
}

func (q *query) newReport(b batch, faults diag.List) report {
	r := report{}
	var open []uri.URI
	for file, doc := range q.open {
		if own, ok := q.batchOf(file.FsPath()); ok && own.folder == b.folder && own.plan == b.plan {
			r[file], open = findings{of: doc}, append(open, file)
		}
	}
	for _, d := range faults {
		files := open // What has no place is shown at the top of each.
		if hasPlace(d.Pos) {
			files = []uri.URI{q.uriOf(d.Pos.File.Path)}
		}
		for _, file := range files {
			if list := r[file].list; len(list) < maxFindings {
				r[file] = findings{q.open[file], append(list, q.newFinding(d))}
			}
		}
	}
	return r
}

func hasPlace(pos diag.Pos) bool { return pos.File != nil && !isBuiltin(pos.File) }

func (q *query) newFinding(d *diag.Diagnostic) finding {
	f := finding{Diagnostic: protocol.Diagnostic{Severity: protocol.DiagnosticSeverityError, Source: protocol.NewOptional("codexgen")}}
	if d.Warning {
		f.Severity = protocol.DiagnosticSeverityWarning
	}
	if hasPlace(d.Pos) {
		f.Range = q.rangeOf(d.Pos)
	}
	lines := []string{d.Message}
	if d.Fix != "" {
		lines = append(lines, "fix: "+d.Fix)
	}
	for _, note := range d.Notes {
		if note.Pos.File == nil {
			lines = append(lines, note.Message)
		} else if at, err := q.locate(note.Pos); err == nil {
			f.RelatedInformation = append(f.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: at, Message: note.Message})
		}
	}
	f.Message = protocol.String(strings.Join(lines, "\n"))
	if d.Edits != nil {
		f.fix = &protocol.CodeAction{
			Title: d.Fix, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true),
			Diagnostics: []protocol.Diagnostic{f.Diagnostic}, Edit: q.workspaceEdit(d.Edits),
		}
	}
	return f
}

func (q *query) workspaceEdit(edits []diag.Edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		file := q.uriOf(edit.Pos.File.Path)
		changes[file] = append(changes[file], q.textEdit(edit))
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}

// textEdit ends any new lines as the file's own end.
func (q *query) textEdit(edit diag.Edit) protocol.TextEdit {
	if strings.Contains(edit.Text, "\n") && strings.Contains(edit.Pos.File.Text, "\r\n") {
		edit.Text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(edit.Text)
	}
	return protocol.TextEdit{Range: q.rangeOf(edit.Pos), NewText: edit.Text}
}

// quickFixes offers those of the faults on the lines that are asked about.
func (q *query) quickFixes(params *protocol.CodeActionParams) (fixes []*protocol.CodeAction, _ error) {
	file, only := params.TextDocument.URI, params.Context.Only
	b, ok := q.batchOf(file.FsPath())
	if !ok || !file.IsFile() || len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	for _, f := range q.report(q.quickest(b, file.FsPath()))[q.uriOf(file.FsPath())].list {
		if f.fix != nil && f.Range.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= f.Range.End.Line {
			fixes = append(fixes, f.fix)
		}
	}
	return fixes, nil
}
