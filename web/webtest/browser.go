package webtest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const stepTimeout = time.Minute

// Browser is a tab of Chromium on a site. Its selectors are CSS. A script error, or anything
// that the content policy blocks, fails the test.
type Browser struct {
	Site *Site
	// Context is for chromedp calls that the methods lack.
	Context   context.Context
	t         testing.TB
	downloads string
}

func findChromium(t testing.TB) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("Chromium is not installed, and CI must run the browser tests")
	}
	t.Skip("Chromium is not installed")
	return ""
}

// Browser starts Chromium. Where it is missing the test is skipped or, if CI is set, failed.
func (s *Site) Browser(t testing.TB, withScript bool) *Browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.WindowSize(1280, 900))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(allocator)
	b := &Browser{Site: s, Context: tab, t: t, downloads: t.TempDir()}
	messages, listening := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(listening)
		for message, err := range messages {
			if err != nil {
				return
			}
			// A refused form has an error status by design, which Chromium logs too.
			if message.IsException() || message.Type == "error" && message.Source != "network" {
				t.Errorf("in the browser: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stop()
		<-listening
	})
	_, err := chromedp.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !withScript})
	require.NoError(t, err)
	_, err = chromedp.CallBrowser(tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.downloads})
	require.NoError(t, err)
	return b
}

// settled holds once nothing on the page will be replaced of its own accord.
const settled = `document.readyState === "complete" && !document.querySelector("#progress, [aria-busy=true]:not(form)")`

// Run waits for the page to settle, as a person would, then runs one action and returns its value.
func Run[T any](b *Browser, action chromedp.Action[T], about ...string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.Context, stepTimeout)
	defer cancel()
	for {
		// A page that is on its way out fails the question, and the next one answers it.
		if done, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](settled)); done {
			break
		}
		require.NoError(b.t, ctx.Err(), "the page did not settle before %v", about)
		time.Sleep(5 * time.Millisecond)
	}
	value, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err, about)
	return value
}

// Open goes to a path of the site.
func (b *Browser) Open(path string) {
	b.t.Helper()
	Run(b, chromedp.Navigate(b.Site.URL+path))
}

// Click clicks something that stays on the page.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	Run(b, chromedp.Click(chromedp.CSS(selector)), selector)
}

// Follow clicks a link or a button, and waits for the page that it leads to, past any progress.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	Run(b, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
		return err
	}), selector)
	b.Text("main")
}

// Type presses keys in a field.
func (b *Browser) Type(selector, keys string) {
	b.t.Helper()
	Run(b, chromedp.SendKeys(chromedp.CSS(selector), keys), selector)
}

// Choose picks a file for an upload field.
func (b *Browser) Choose(selector, path string) {
	b.t.Helper()
	Run(b, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}), selector)
}

// Text waits for an element, and returns its words.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Run(b, chromedp.Text(chromedp.CSS(selector)), selector)
}

// Download clicks a link to a file, and returns the file.
func (b *Browser) Download(selector, name string) (data []byte) {
	b.t.Helper()
	b.Click(selector)
	path := filepath.Join(b.downloads, name)
	require.Eventually(b.t, func() bool {
		data, _ = os.ReadFile(path) // Chromium gives the file its name once it is whole
		return len(data) > 0
	}, stepTimeout, 10*time.Millisecond)
	require.NoError(b.t, os.Remove(path))
	return data
}
