package web

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

var searching = working{
	Heading:     "Looking for the best plan",
	Note:        "The search stops by itself after " + counted(int(app.SearchTime.Seconds()), "second") + ", with the best plan that it has found.",
	CancelLabel: "Stop and show the best so far",
}

type resultPage struct {
	planPage
	ID     string
	Result *app.Result
	// Name and Error are those of a save that was refused.
	Name, Error string
}

func (p resultPage) path(rest string) string { return resultPath(p.ID) + rest }

func (p resultPage) formPath() string {
	return withQuery(catalogPath(p.Snapshot.Info.ID)+"/plan", "result", p.ID)
}

func (s *server) showResult(c echo.Context) error { return s.renderResult(c, resultPage{}) }

func (s *server) renderResult(c echo.Context, p resultPage) error {
	job, err := s.app.Result(user(c), c.Param("job"))
	if err != nil {
		return err
	}
	return whenDone(c, job, searching, func(result *app.Result) error {
		view, err := s.app.ViewResult(ctx(c), user(c), job.ID)
		if err != nil {
			return err
		}
		p.planPage, p.ID, p.Result = newPlanPage(view, ""), job.ID, result
		if !result.HasPlan() {
			return show(c, noPlanView(p))
		}
		return show(c, resultView(p))
	})
}

// openResult goes to the search that a form has started.
func openResult(c echo.Context, job *app.Job[*app.Result], err error) error {
	if err != nil {
		return err
	}
	return redirect(c, resultPath(job.ID))
}

func (s *server) answerQuestions(c echo.Context) error {
	holds := map[int]bool{}
	for name, answer := range c.Request().PostForm {
		if question, err := strconv.Atoi(name); err == nil && answer[0] != "" {
			holds[question] = answer[0] == "yes"
		}
	}
	job, err := s.app.Answer(ctx(c), user(c), c.Param("job"), holds)
	return openResult(c, job, err)
}

func (s *server) applyChange(c echo.Context) error {
	nth, err := strconv.Atoi(c.FormValue("remedy"))
	if err != nil {
		return unreadable(err)
	}
	job, err := s.app.Remedy(ctx(c), user(c), c.Param("job"), nth)
	return openResult(c, job, err)
}

func (s *server) findOther(c echo.Context) error {
	job, err := s.app.OtherPlan(ctx(c), user(c), c.Param("job"))
	return openResult(c, job, err)
}

func (s *server) saveResult(c echo.Context) error {
	name := c.FormValue("name")
	id, err := s.app.SavePlan(ctx(c), user(c), c.Param("job"), name)
	if err != nil {
		return showAgain(c, err, func(message string) error { return s.renderResult(c, resultPage{Name: name, Error: message}) })
	}
	return redirect(c, planPath(id))
}

func (s *server) exportResult(c echo.Context) error {
	view, err := s.app.ViewResult(ctx(c), user(c), c.Param("job"))
	if err != nil {
		return err
	}
	return downloadSchedule(c, newPlanPage(view, "").goalWords(), view, &view.Schedule)
}
