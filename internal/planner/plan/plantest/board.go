package plantest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// Request reads a request from JSON, and starts it in Fall 2027 unless it says otherwise.
func Request(t testing.TB, text string) plan.Request {
	t.Helper()
	request, err := plan.ReadRequest([]byte(text))
	require.NoError(t, err)
	if request.Start == "" {
		request.Start = "Fall 2027"
	}
	return request
}

// Lay sets out a plan written as "A 1, B 1 | A 2", where "|" ends a term.
func Lay(t testing.TB, cat *catalog.Catalog, request, terms string) *plan.Layout {
	t.Helper()
	c, err := plan.NewDraftCase(cat, Request(t, request), Today)
	require.NoError(t, err)
	var entries []plan.Entry
	for term, codes := range strings.Split(terms, "|") {
		for code := range strings.SplitSeq(codes, ",") {
			if code = strings.TrimSpace(code); code != "" {
				entries = append(entries, plan.Entry{Code: code, Term: term})
			}
		}
	}
	return c.Lay(entries)
}

// Scatter makes a plan with no care for the rules: most courses once, some twice, and now and then a stranger.
func Scatter(c *plan.Case, seed uint64) *plan.Layout {
	random := rand.New(rand.NewPCG(seed, 3))
	var entries []plan.Entry
	for _, code := range c.Catalog.Codes() {
		for range []int{0, 0, 1, 1, 1, 1, 1, 1, 2}[random.IntN(9)] {
			entries = append(entries, plan.Entry{Code: code, Term: random.IntN(4)})
		}
	}
	if random.IntN(4) == 0 {
		entries = append(entries, plan.Entry{Code: "Z 9", Custom: random.IntN(3) > 0, Credits: 200, Term: random.IntN(4)})
	}
	return c.Lay(entries)
}

// Verify is [plan.Layout.Verify] that must succeed.
func Verify(t testing.TB, l *plan.Layout) plan.Verdict {
	t.Helper()
	verdict, err := l.Verify(t.Context())
	require.NoError(t, err)
	return verdict
}
