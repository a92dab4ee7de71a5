package webtest

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const runAxe = `axe.run({resultTypes: ["violations"], rules: {"target-size": {enabled: true}}}).then(({violations}) =>
	violations.flatMap((v) => v.nodes.map((node) => v.id + " at " + node.target + ": " + node.failureSummary)))`

// CheckAccessible fails the test for each violation that axe-core finds on the open page, in light
// and in dark. The browser must run scripts. Where axe-core is missing the check is left out or, if CI is set, failed.
func (b *Browser) CheckAccessible() {
	b.t.Helper()
	_, here, _, _ := runtime.Caller(0)
	axe, err := os.ReadFile(filepath.Join(filepath.Dir(here), "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		const advice = "axe-core is not installed: run npm install --no-package-lock --prefix web/webtest"
		require.Empty(b.t, os.Getenv("CI"), advice)
		b.t.Log(advice)
		return
	}
	if !Run(b, chromedp.Evaluate[bool](`"axe" in window`)) {
		Run(b, chromedp.Evaluate[bool](string(axe)+";true"))
	}
	address := Run(b, chromedp.Location())
	for _, scheme := range []string{"dark", "light"} {
		b.UseScheme(scheme)
		assert.Empty(b.t, Run(b, chromedp.Evaluate[[]string](runAxe, chromedp.EvalAwaitPromise)), "%s in %s", address, scheme)
	}
}

// UseScheme makes the browser prefer "light" or "dark".
func (b *Browser) UseScheme(scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(b.t, err)
}
