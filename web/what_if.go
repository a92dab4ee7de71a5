package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/store"
)

var whatIfs = map[string]func(*formReader, string) app.WhatIf{
	"repair": func(*formReader, string) app.WhatIf { return app.Repair() },
	"rest":   func(*formReader, string) app.WhatIf { return app.PlanTheRest() },
	"fail":   onIndex(app.IfFailed),
	"away":   onIndex(app.IfTermOff),
	"study":  func(r *formReader, _ string) app.WhatIf { return app.IfPrograms(r.Values["programs"]) },
}

func scenarioPath(id string) string { return "/scenarios/" + id }

type whatIfPage struct {
	workPage
	Others []store.PlanName
	// With is the plan that this one is compared with, if any.
	With *app.SavedPlan
}

func (s *server) renderWhatIf(c echo.Context, work workPage) error {
	plans, err := s.app.PlanNames(ctx(c), user(c))
	if err != nil {
		return err
	}
	p := whatIfPage{workPage: work, Others: slices.DeleteFunc(plans, func(other store.PlanName) bool { return other.ID == work.Stored.ID })}
	if id := p.Query.Get("with"); id != "" {
		other, err := s.app.Plan(ctx(c), user(c), id)
		if err != nil {
			return err
		}
		p.With = &other
	}
	return show(c, supposeView(p))
}

func (s *server) suppose(c echo.Context) error {
	var job *app.Job[*app.Scenario]
	err := atRevision(c, func(id string, revision int) error {
		question, err := byButton(c.Request().PostForm, whatIfs)
		if err == nil {
			job, err = s.app.Suppose(ctx(c), user(c), id, revision, question)
		}
		return err
	})
	if err != nil {
		return s.refuseOnTab(c, err)
	}
	return redirect(c, scenarioPath(job.ID))
}

type scenarioPage struct {
	*app.Scenario
	Comparison app.Comparison
	ID, Error  string
}

func (s *server) showScenario(c echo.Context) error { return s.renderScenario(c, "") }

func (s *server) renderScenario(c echo.Context, refusal string) error {
	job, err := s.app.Scenario(user(c), c.Param("job"))
	if err != nil {
		return err
	}
	return whenDone(c, job, searching, func(scenario *app.Scenario) error {
		comparison, err := s.app.CompareScenario(ctx(c), user(c), job.ID)
		if err != nil {
			return err
		}
		return show(c, scenarioView(scenarioPage{scenario, comparison, job.ID, refusal}))
	})
}

func (s *server) takeScenario(c echo.Context) error {
	id, err := s.app.TakeScenario(ctx(c), user(c), c.Param("job"), c.Request().PostForm.Has("as_new"))
	if err != nil {
		return showAgain(c, err, func(message string) error { return s.renderScenario(c, message) })
	}
	return redirect(c, planPath(id))
}

func (s *server) remedyScenario(c echo.Context) error {
	job, err := s.app.RemedyScenario(ctx(c), user(c), c.Param("job"))
	return openResult(c, job, err)
}

// finishWords answers a comparison in terms.
func finishWords(c app.Comparison) string {
	switch {
	case c.Sides[1].Finish == "":
		return "Nothing is planned"
	case c.Sides[0].Finish == "":
		return "You finish in " + c.Sides[1].Finish
	case c.Later > 0:
		return "You finish " + counted(c.Later, "term") + " later"
	case c.Later < 0:
		return "You finish " + counted(-c.Later, "term") + " sooner"
	}
	return "You finish in the same term"
}

// costWords answers a comparison in credits.
func costWords(c app.Comparison) string {
	words := "You take the same number of credits."
	if more := c.Sides[1].Credits - c.Sides[0].Credits; more > 0 {
		words = "You take " + more.Words() + " more."
	} else if more < 0 {
		words = "You take " + (-more).Words() + " fewer."
	}
	if c.Sides[0].Credits > 0 && c.Carried == c.Sides[0].Credits {
		words += " Every course carries over."
	} else if c.Sides[0].Credits > 0 {
		words += " " + c.Carried.String() + " of " + c.Sides[0].Credits.Words() + " carry over."
	}
	return words
}

// shortChanges is the most changes that are listed unasked.
const shortChanges = 6

// changeWords lists what would turn the first plan of a comparison into the second, in order of term.
func changeWords(c app.Comparison) (changes []string) {
	for _, term := range c.Terms {
		for side, cell := range term.Cells {
			for _, course := range cell.Courses {
				name := course.Code
				if course.Free {
					name = "a free elective"
				}
				switch {
				case course.Continued || course.Failed:
				case course.Only && side == 0:
					changes = append(changes, "Remove "+name+" from "+term.Name)
				case course.Only && course.Again:
					changes = append(changes, "Take "+name+" again in "+term.Name)
				case course.Only:
					changes = append(changes, "Add "+name+" to "+term.Name)
				case course.OtherTerm != "" && side == 1:
					changes = append(changes, "Move "+name+" to "+term.Name)
				}
			}
		}
	}
	return changes
}

// differenceOf says how a course on one side of a comparison differs from the other side.
func differenceOf(course app.ComparedCourse, side int) (tone, string) {
	switch {
	case course.Failed:
		return bad, "failed"
	case course.Only && course.Again:
		return warn, "again"
	case course.Only:
		return [...]tone{warn, good}[side], [...]string{"dropped", "new"}[side]
	case course.OtherTerm != "":
		return info, [...]string{"to ", "from "}[side] + course.OtherTerm
	}
	return plain, ""
}
