package web

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

// inPlaceHeader marks a form that a script sent. Its answer is the page itself, which saves a round trip.
const inPlaceHeader = "Termwise-In-Place"

// What a page that is updated in place is the answer to.
const (
	justSaved  = "saved"
	justUndone = "undone"
)

// editPlan makes the step that the pressed button names, and returns to the tab that it was on.
func (s *server) editPlan(c echo.Context) error {
	form, done := c.Request().PostForm, justSaved
	err := atRevision(c, func(id string, revision int) error {
		switch {
		case form.Has("undo"):
			done = justUndone
			return s.app.RestorePlan(ctx(c), user(c), id, revision, store.Undo)
		case form.Has("redo"):
			return s.app.RestorePlan(ctx(c), user(c), id, revision, store.Redo)
		}
		step, err := stepOf(form)
		if err != nil {
			return err
		}
		return s.app.EditPlan(ctx(c), user(c), id, revision, step)
	})
	query, _ := url.ParseQuery(c.QueryString())
	query.Del("tab")
	back := (&url.URL{Path: planPath(c.Param("plan")) + tabPaths[c.QueryParam("tab")], RawQuery: query.Encode()}).String()
	c.Response().Header().Set("Content-Location", back)
	switch {
	case err != nil:
		return s.refuseOnTab(c, err)
	case c.Request().Header.Get(inPlaceHeader) != "":
		return s.renderTab(c, workPage{Tab: c.QueryParam("tab"), Done: done})
	}
	return redirect(c, back)
}

// formReader reads the values of a form, and keeps the first error.
type formReader struct {
	url.Values
	err error
}

func (r *formReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *formReader) text(name string) string { return strings.TrimSpace(r.Get(name)) }

func (r *formReader) index(name string) int {
	index, err := strconv.Atoi(r.Get(name))
	if err != nil {
		r.fail(unreadable(err))
	}
	return index
}

func (r *formReader) credits() credit.Amount {
	amount, err := parseCredits(r.Get("credits"))
	if err != nil {
		r.fail(invalid("Credits: %v", err))
	}
	return amount
}

func (r *formReader) edits(name string) (edits []planner.Edit) {
	if err := json.Unmarshal([]byte(r.Get(name)), &edits); err != nil {
		r.fail(unreadable(err))
	}
	return edits
}

// byButton calls the reader that is listed under the name of the pressed button.
func byButton[T any](form url.Values, readers map[string]func(r *formReader, button string) T) (value T, _ error) {
	for button, read := range readers {
		if form.Has(button) {
			r := &formReader{Values: form}
			value = read(r, button)
			return value, r.err
		}
	}
	return value, invalid("That form asks for nothing.")
}

func onIndex[T any](step func(int) T) func(*formReader, string) T {
	return func(r *formReader, button string) T { return step(r.index(button)) }
}

func onText(step func(string) app.Step) func(*formReader, string) app.Step {
	return func(r *formReader, button string) app.Step { return step(r.text(button)) }
}

var steps = map[string]func(*formReader, string) app.Step{
	"edits":  func(r *formReader, b string) app.Step { return app.Edits(r.edits(b)...) },
	"place":  onText(app.AddWhereItFits),
	"custom": func(r *formReader, b string) app.Step { return app.AddCustom(r.text("title"), r.credits(), r.index(b)) },

	"pin":         onIndex(app.Pin),
	"replace":     func(r *formReader, b string) app.Step { return app.Replace(r.index("entry"), r.text(b)) },
	"set_credits": func(r *formReader, b string) app.Step { return app.SetCredits(r.index(b), r.credits()) },
	"note_card":   func(r *formReader, b string) app.Step { return app.NoteCard(r.index(b), r.text("card_note")) },
	"note_plan":   func(r *formReader, _ string) app.Step { return app.NotePlan(r.text("plan_note")) },

	"add_term":    onText(app.AddTerm),
	"drop_term":   onIndex(app.DropTerm),
	"reset_term":  onIndex(app.ResetTerm),
	"finish_term": onIndex(app.FinishTerm),
	"cap_term": func(r *formReader, b string) app.Step {
		return app.Edits(planner.Edit{Kind: planner.EditCap, Term: r.index(b), Credits: r.credits()})
	},

	"complete":          func(r *formReader, _ string) app.Step { return app.Complete(ticked(r.Values)) },
	"forget":            onIndex(app.Forget),
	"count_row":         func(r *formReader, b string) app.Step { return app.CountAs(r.index(b), r.text("as-"+r.Get(b))) },
	"substitute":        func(r *formReader, _ string) app.Step { return app.Substitute(r.text("asked"), r.text("given")) },
	"waive_course":      func(r *formReader, _ string) app.Step { return app.WaiveCourse(r.text("skipped")) },
	"waive_requirement": onText(app.WaiveRequirement),
	"grant":             onText(app.Grant),
	"withdraw":          onIndex(app.Withdraw),
}

func stepOf(form url.Values) (app.Step, error) { return byButton(form, steps) }

func ticked(form url.Values) (courses []plan.Completed) {
	for _, code := range plan.Distinct(form["tick"]) {
		courses = append(courses, plan.Completed{Code: code})
	}
	return courses
}

// editsValue is the value of an "edits" button.
func editsValue(edits ...planner.Edit) string {
	value, _ := json.Marshal(edits) // edits hold only text and numbers
	return string(value)
}
