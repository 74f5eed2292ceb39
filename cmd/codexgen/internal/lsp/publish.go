package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/codexgen/codexgen/internal/diag"
)

// A publisher keeps the editor's list of faults up to date.
type publisher struct {
	*server
	reports map[batch]report // the latest of each batch that has an open file
	sent    report
}

func (s *server) publishFaults(ctx context.Context) {
	p := &publisher{s, map[batch]report{}, report{}}
	for {
		select {
		case <-s.changed:
			if err := p.refresh(ctx, s.view.Load()); err != nil {
				s.log(ctx, err)
			}
		case <-ctx.Done():
			return
		}
	}
}

// refresh checks the batch that was edited, and then the others, which may cite it. It gives way to a later view.
func (p *publisher) refresh(ctx context.Context, v *view) (err error) {
	defer diag.Recover(&err, diag.Pos{})
	batches := v.batchesOf(v.openPaths())
	maps.DeleteFunc(p.reports, func(b batch, _ report) bool { return !slices.Contains(batches, b) })
	for _, b := range batches {
		if p.reports[b] = v.report(b); p.view.Load() != v {
			return nil
		}
		p.send(ctx, v, batches)
	}
	if batches == nil {
		p.send(ctx, v, nil)
	}
	return nil
}

// send tells of each file whose text or findings have changed, and of the one that was edited last of all.
func (p *publisher) send(ctx context.Context, v *view, batches []batch) {
	merged := report{}
	for _, b := range batches {
		for file, found := range p.reports[b] {
			if found.of != v.open[file] {
				continue
			}
			earlier := merged[file].list
			merged[file] = findings{found.of, append(earlier, slices.DeleteFunc(slices.Clone(found.list), func(f finding) bool {
				return slices.ContainsFunc(earlier, func(e finding) bool { return e.Range == f.Range && e.Message == f.Message })
			})...)}
		}
	}
	files := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(merged)), maps.Keys(p.sent)))))
	for _, file := range append(slices.DeleteFunc(files, func(file uri.URI) bool { return file == v.latest }), v.latest) {
		if now, before := merged[file], p.sent[file]; now.of != before.of || !reflect.DeepEqual(now.list, before.list) {
			p.notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, now.params(file))
		}
	}
	p.sent = merged
}

func (f findings) params(file uri.URI) *protocol.PublishDiagnosticsParams {
	params := &protocol.PublishDiagnosticsParams{URI: file, Diagnostics: make([]protocol.Diagnostic, len(f.list))}
	if f.of != nil {
		params.Version = protocol.NewOptional(f.of.version)
	}
	for i, found := range f.list {
		params.Diagnostics[i] = found.Diagnostic
	}
	return params
}
