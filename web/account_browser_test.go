package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/web"
	"termwise/web/webtest"
)

func TestAccountsAndSharingInABrowser(t *testing.T) {
	site := webtest.NewSite(t, t.TempDir())
	b := site.Browser(t, true)
	owner := site.Visitor(t)
	saved := gradedPlan(t, owner, owner.Import("College", courses), goodRecord, "")
	link := share(t, owner, saved, "kind", "advise")
	ticket, err := site.App.NewAdminTicket(t.Context(), app.Operator())
	require.NoError(t, err)

	b.Open(link)
	b.Type("#signature", "Tutor")
	b.Type("#comment", "Looks good")
	b.Follow("#comments .primary")
	assert.Contains(t, b.Text(".comment"), "Looks good")
	b.CheckAccessible()

	b.Open(web.AdminLinkPath + ticket)
	b.CheckAccessible()
	b.Type("#username", "head")
	b.Type("#new-password", webtest.Password)
	b.Follow("main button")
	assert.Contains(t, b.Text(".rows"), "Admin")

	b.Open("/account")
	b.Type("#token-name", "Script")
	b.Follow("#tokens .field-and-button button")
	assert.Equal(t, "Copy", b.Text("[data-copy]"))
	b.CheckAccessible()

	b.Open(link)
	b.Follow("button[name=working]")
	b.Follow(".tabs a[href$=share]")
	b.Follow(".with-side > form button")
	assert.Contains(t, b.Text(".with-side section"), "No grades")
	b.CheckAccessible()
}
