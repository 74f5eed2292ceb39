package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/codexgen/codexgen/internal/diag"
)

// A publisher keeps the editor's list of faults up to date.
type publisher struct {
	*server
	reports map[batch]report // the latest of each batch that has an open file
	sent    report
	busy    sync.Mutex // Work that has been given up runs to its end, and more must not pile up on it.
}

func (s *server) publishFaults(ctx context.Context) {
	p := &publisher{server: s, reports: map[batch]report{}}
	for {
		v := s.view.Load()
		if err := p.refresh(ctx, v); err != nil {
			s.log(ctx, err)
		}
		select {
		case <-v.replaced:
		case <-ctx.Done():
			return
		}
	}
}

// refresh answers for the file that was edited. If no edit follows soon, it checks the rest
// of that file's batch and then the other batches, which may cite it.
func (p *publisher) refresh(ctx context.Context, v *view) (err error) {
	defer diag.Recover(&err, diag.Pos{})
	paths := v.openPaths()
	batches := v.batchesOf(paths)
	maps.DeleteFunc(p.reports, func(b batch, _ report) bool { return !slices.Contains(batches, b) })
	if own, ok := v.batchOf(v.latest.FsPath()); ok && v.open[v.latest] != nil {
		first := v.quickest(own, paths[0])
		found := v.report(first)
		if first != own {
			found = p.reports[own].with(v.latest, found[v.latest])
		}
		p.reports[own] = found
	}
	for _, b := range batches {
		if !p.send(ctx, v, batches) {
			return nil
		}
		found, ok := p.inLull(v, b)
		if !ok {
			return nil
		}
		p.reports[b] = found
	}
	p.send(ctx, v, batches)
	return nil
}

func (r report) with(file uri.URI, found findings) report {
	next := report{}
	maps.Copy(next, r)
	next[file] = found
	return next
}

// lull is how long the editor must be still before work that no edit is waiting for.
const lull = 200 * time.Millisecond

// inLull returns the report of a batch, unless the view is replaced first.
func (p *publisher) inLull(v *view, b batch) (report, bool) {
	done := make(chan report, 1)
	timer := time.AfterFunc(time.Until(v.made.Add(lull)), func() {
		p.busy.Lock()
		defer p.busy.Unlock()
		if p.view.Load() == v {
			done <- v.report(b)
		}
	})
	defer timer.Stop()
	select {
	case found := <-done:
		return found, true
	case <-v.replaced:
		return nil, false
	}
}

// send tells of each file whose text or findings have changed, and of the one that was edited last of all.
// It reports whether the view is still the latest, and sends nothing otherwise.
func (p *publisher) send(ctx context.Context, v *view, batches []batch) bool {
	if p.view.Load() != v {
		return false
	}
	merged := p.merge(v, batches)
	files := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(merged)), maps.Keys(p.sent)))))
	for _, file := range append(slices.DeleteFunc(files, func(file uri.URI) bool { return file == v.latest }), v.latest) {
		if now, before := merged[file], p.sent[file]; now.of != before.of || !reflect.DeepEqual(now.list, before.list) {
			p.notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, now.params(file))
		}
	}
	p.sent = merged
	return true
}

// merge joins the reports, of which several may tell of a chapter that they cite.
func (p *publisher) merge(v *view, batches []batch) report {
	merged, current := report{}, report{}
	for _, b := range batches {
		for file, found := range p.reports[b] {
			if found.of != v.open[file] {
				merged[file] = p.sent[file] // which stands until the file has been checked again
				continue
			}
			earlier := current[file].list
			fresh := slices.DeleteFunc(slices.Clone(found.list), func(f finding) bool {
				return slices.ContainsFunc(earlier, func(e finding) bool { return e.Range == f.Range && e.Message == f.Message })
			})
			current[file] = findings{found.of, append(earlier, fresh...)}
		}
	}
	maps.Copy(merged, current)
	return merged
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
