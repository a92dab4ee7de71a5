package web

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/store"
)

const shareTab = "Share"

func (s *server) shareRoutes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{get, "/plans/:plan/share", page, s.showShares},
		{post, "/plans/:plan/share", page, s.addShare},
		{post, "/plans/:plan/share/:share/revoke", page, s.revokeShare},
		{post, "/plans/:plan/share/:share/comments", page, s.reply},
		{post, "/plans/:plan/share/:share/comments/:comment/delete", page, s.deleteComment},
		{get, "/plans/:plan/suggestions/:comment", page, s.showSuggestion},
		{post, "/plans/:plan/suggestions/:comment", page, s.answerSuggestion},

		{get, "/shared/:share", page, s.showShared},
		{get, "/shared/:share/export", page, s.exportShared},
		{post, "/shared/:share/copy", page, s.copyShared},
		{post, "/shared/:share/comments", page, s.advise},
		{post, "/shared/:share/comments/:comment/delete", page, s.deleteComment},
	}
}

func sharesPath(planID string) string  { return planPath(planID) + "/share" }
func sharedPath(shareID string) string { return "/shared/" + shareID }

type sharesPage struct {
	app.SavedPlan
	Threads []app.Thread
	Origin  string
	// Draft and Error are those of a new link that was refused.
	Draft store.Share
	Error string
	// Reply is one that was refused, under the link ReplyTo.
	Reply   adviceForm
	ReplyTo string
}

// adviceForm is a comment as it was typed, and why it was refused.
type adviceForm struct {
	app.Advice
	Error string
}

func newAdviceForm(c echo.Context) adviceForm {
	return adviceForm{Advice: app.Advice{Signature: c.FormValue("signature"), Body: c.FormValue("body"), WorkingCopy: c.FormValue("copy")}}
}

func (s *server) showShares(c echo.Context) error { return s.renderShares(c, sharesPage{}) }

func (s *server) renderShares(c echo.Context, p sharesPage) (err error) {
	if p.SavedPlan, err = s.app.Plan(ctx(c), user(c), c.Param("plan")); err != nil {
		return err
	}
	if p.Threads, err = s.app.Shares(ctx(c), user(c), c.Param("plan")); err != nil {
		return err
	}
	p.Origin = s.origin(c)
	return show(c, sharesView(p))
}

func (s *server) addShare(c echo.Context) error {
	share := store.Share{PlanID: c.Param("plan"), Label: c.FormValue("label"), Advise: c.FormValue("kind") == "advise", Grades: c.FormValue("grades") != ""}
	if _, err := s.app.AddShare(ctx(c), user(c), share); err != nil {
		return showAgain(c, err, func(message string) error { return s.renderShares(c, sharesPage{Draft: share, Error: message}) })
	}
	return redirect(c, sharesPath(share.PlanID))
}

func (s *server) revokeShare(c echo.Context) error {
	if err := s.app.RevokeShare(ctx(c), user(c), c.Param("plan"), c.Param("share"), c.FormValue("remove") != ""); err != nil {
		return err
	}
	return redirect(c, sharesPath(c.Param("plan")))
}

func (s *server) reply(c echo.Context) error {
	if _, err := s.app.PlanRequest(ctx(c), user(c), c.Param("plan")); err != nil {
		return err
	}
	form := newAdviceForm(c)
	if err := s.app.Advise(ctx(c), user(c), c.Param("share"), form.Advice); err != nil {
		return showAgain(c, err, func(message string) error {
			form.Error = message
			return s.renderShares(c, sharesPage{Reply: form, ReplyTo: c.Param("share")})
		})
	}
	return redirect(c, sharesPath(c.Param("plan")))
}

func (s *server) deleteComment(c echo.Context) error {
	if err := s.app.DeleteComment(ctx(c), user(c), c.Param("share"), c.Param("comment")); err != nil {
		return err
	}
	if planID := c.Param("plan"); planID != "" {
		return redirect(c, sharesPath(planID))
	}
	return redirect(c, sharedPath(c.Param("share"))+"#comments")
}

func (s *server) showSuggestion(c echo.Context) error { return s.renderSuggestion(c, "") }

func (s *server) renderSuggestion(c echo.Context, message string) error {
	review, err := s.app.Review(ctx(c), user(c), c.Param("plan"), c.Param("comment"))
	if err != nil {
		return err
	}
	return show(c, suggestionView(review, message))
}

func (s *server) answerSuggestion(c echo.Context) error {
	accept := c.FormValue("accept") != ""
	err := atRevision(c, func(id string, revision int) error {
		return s.app.AnswerSuggestion(ctx(c), user(c), id, revision, c.Param("comment"), accept)
	})
	if err != nil {
		return showAgain(c, err, func(message string) error { return s.renderSuggestion(c, message) })
	}
	if accept {
		return redirect(c, planPath(c.Param("plan")))
	}
	return redirect(c, sharesPath(c.Param("plan")))
}

// wishWords reads out one value of a request's JSON: a word, a number, or a list or table of them.
func wishWords(value string) string {
	var list []json.RawMessage
	var table map[string]json.RawMessage
	var words []string
	var text string
	switch data := []byte(value); {
	case value == "":
		return "not set"
	case json.Unmarshal(data, &text) == nil:
		return text
	case json.Unmarshal(data, &list) == nil:
		for _, item := range list {
			words = append(words, wishWords(string(item)))
		}
	case json.Unmarshal(data, &table) == nil:
		for _, key := range slices.Sorted(maps.Keys(table)) {
			words = append(words, fmt.Sprintf("%s: %s", key, wishWords(string(table[key]))))
		}
	default:
		return value
	}
	return strings.Join(words, ", ")
}
