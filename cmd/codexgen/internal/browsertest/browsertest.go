// Package browsertest opens a headless Chrome for tests of pages. It stands apart
// from package testenv so that only those tests wait for chromedp to compile.
package browsertest

import (
	"context"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu"
	"github.com/codexgen/codexgen/cmd/codexgen/internal/webgpu/webgputest"
)

// Open returns chromedp's context for a tab of a browser that has WebGPU, and ends with the test.
func Open(t testing.TB, extra ...chromedp.ExecAllocatorOption) context.Context {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(webgputest.Path(t, webgpu.Chrome))}
	for _, flag := range webgpu.ChromeFlags() {
		if name, value, valued := strings.Cut(strings.TrimPrefix(flag, "--"), "="); valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	browser, closeBrowser := chromedp.NewExecAllocator(t.Context(), append(options, extra...)...)
	t.Cleanup(closeBrowser)
	tab, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	return tab
}
