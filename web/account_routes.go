package web

import "net/http"

// The paths that the command line prints or registers. A link's token follows the first two.
const (
	AdminLinkPath   = "/setup/"
	ResetLinkPath   = "/reset/"
	SSOCallbackPath = "/sso/callback"
)

func (s *server) accountRoutes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{get, "/sign-in", page, showSignIn},
		{post, "/sign-in", page, s.signIn},
		{get, "/sign-up", page, showSignUp},
		{post, "/sign-up", page, s.signUp},
		{post, "/sign-out", page, s.signOut},
		{get, "/sso", page, s.beginSSO},
		{get, SSOCallbackPath, page, s.finishSSO},
		{get, AdminLinkPath + ":ticket", page, s.showSetup},
		{post, AdminLinkPath + ":ticket", page, s.becomeAdmin},
		{get, ResetLinkPath + ":ticket", page, s.showReset},
		{post, ResetLinkPath + ":ticket", page, s.resetPassword},

		{get, "/account", page, s.showAccount},
		{post, "/account/name", page, s.renameAccount},
		{post, "/account/password", page, s.changePassword},
		{post, "/account/tokens", page, s.addToken},
		{post, "/account/tokens/:token/revoke", page, s.revokeToken},
		{get, "/account/data", upload, s.downloadPersonalData}, // for the longer time limit
		{post, "/account/delete", page, s.deleteAccount},
		{post, "/catalogs/:catalog/publish", page, s.publishCatalog},

		{get, "/people", page, s.showPeople},
		{get, "/people/:person", page, s.showPerson},
		{post, "/people/:person", page, s.changeStanding},
		{post, "/people/:person/reset", page, s.makeResetLink},
		{post, "/people/:person/delete", page, s.deletePerson},
	}
}
