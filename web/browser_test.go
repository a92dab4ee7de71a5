package web_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
	"termwise/web/webtest"
)

func TestImportPlanAndExportInABrowser(t *testing.T) {
	for name, withScript := range map[string]bool{"with JavaScript": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "Hill College.csv")
			require.NoError(t, os.WriteFile(file, []byte(courses), 0o600))
			b := webtest.NewSite(t, t.TempDir()).Browser(t, withScript)

			b.Open("/")
			b.Choose("#catalog-file", file)
			b.Follow("#import button")
			assert.Contains(t, b.Text("#readings"), "GEO 201")
			b.Follow(".confirm-bar button")
			assert.Contains(t, b.Text("#matches"), "5 courses")

			b.Type("#q", "volcan")
			if !withScript {
				b.Follow("[role=search] button")
			}
			assert.Contains(t, b.Text("#matches li:only-child"), "GEO 301")
			b.Follow("#matches li a")
			assert.Contains(t, b.Text(".rule"), "GEO 201")

			b.Follow("main header .primary")
			b.Follow("button.primary")
			assert.Contains(t, b.Text(".summary"), "Proven best")
			b.Follow("button.primary")

			b.Click(".menu > summary")
			schedule, err := plan.ReadSchedule(b.Download("a[download]", "GEO-301-Volcanoes.json"))
			require.NoError(t, err)
			assert.Equal(t, plan.Optimal, schedule.Status)
			assert.Equal(t, []string{"GEO 101", "GEO 201", "GEO 301"}, codesOf(schedule))
		})
	}
}
