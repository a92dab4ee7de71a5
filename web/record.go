package web

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

// mostTicks is the longest list of courses that is offered for ticking.
const mostTicks = 150

func (s *server) renderRecord(c echo.Context, p workPage) error {
	found, err := s.searchBeside(c, p, first(p.Layout.Courses(), mostTicks))
	if err != nil {
		return err
	}
	return show(c, recordView(p, found))
}

func recordWords(record []app.RecordRow) string {
	words := make([]string, len(record))
	for i, row := range record {
		if words[i] = row.Code; row.CountsAs != "" {
			words[i] += " as " + row.CountsAs
		}
		if row.Grade != "" {
			words[i] += " (" + row.Grade + ")"
		}
	}
	return strings.Join(words, ", ")
}

// showRecordEntry takes the request form along to a page for entering completed courses.
func showRecordEntry(c echo.Context, snap *app.Snapshot) error {
	form := c.Request().PostForm
	request, err := requestOfForm(snap, form)
	if err != nil {
		return refuseRequest(c, requestPage{catalogPage: newCatalogPage(c, snap), Form: form}, err)
	}
	var ticks []catalog.ID
	for _, name := range request.Programs {
		if program, ok := snap.Catalog.Program(name); ok {
			ticks = append(ticks, planner.ProgramCourses(snap.Catalog, program)...)
		}
	}
	if len(request.Programs) == 0 && len(snap.Catalog.Courses) <= mostTicks {
		ticks = slices.Concat(snap.Report.Layers...)
	}
	// Those that a student takes first come first.
	slices.SortStableFunc(ticks, func(a, b catalog.ID) int { return snap.Catalog.Course(a).Level() - snap.Catalog.Course(b).Level() })
	return show(c, recordEntryView(newCatalogPage(c, snap), form.Encode(), first(plan.Distinct(ticks), mostTicks)))
}

func tickIntoRequest(c echo.Context, snap *app.Snapshot) error {
	return returnToRequest(c, snap, c.FormValue("carried"), ticked(c.Request().PostForm))
}

func carriedRequest(snap *app.Snapshot, carried string) (plan.Request, error) {
	form, err := url.ParseQuery(carried)
	if err != nil {
		return plan.Request{}, unreadable(err)
	}
	return requestOfForm(snap, form)
}

// returnToRequest shows the request form that was taken along, with more completed courses.
func returnToRequest(c echo.Context, snap *app.Snapshot, carried string, courses []plan.Completed) error {
	request, err := carriedRequest(snap, carried)
	if err != nil {
		return err
	}
	request = withDefaults(snap.Catalog, app.WithRecord(snap.Catalog.Settings, request, courses))
	return show(c, requestView(requestPage{catalogPage: newCatalogPage(c, snap), Form: formOfRequest(snap, request)}))
}

func (s *server) readPlanTranscript(c echo.Context, saved app.SavedPlan) error {
	return s.readTranscript(c, saved.Snapshot, saved.Stored.ID)
}

func (s *server) readRequestTranscript(c echo.Context, snap *app.Snapshot) error {
	return s.readTranscript(c, snap, "")
}

// transcriptForm is where a transcript is entered, and what was pasted into it before.
type transcriptForm struct {
	Action, Carried, Text, Error string
}

func transcriptAction(snap *app.Snapshot, planID string) string {
	if planID != "" {
		return planPath(planID) + "/transcript"
	}
	return catalogPath(snap.Info.ID) + "/transcript"
}

func (s *server) readTranscript(c echo.Context, snap *app.Snapshot, planID string) error {
	uploads, err := readUploads(c)
	if err != nil {
		return err
	}
	text, carried := uploads["text"].Data, string(uploads["carried"].Data)
	file, encoding := uploads["file"], string(uploads["encoding"].Data)
	if file.Name == "" {
		file, encoding = app.Upload{Name: "What you pasted", Data: text}, ""
	}
	id, err := "", invalid("Paste your transcript’s text, or choose a file.")
	if file.Name == uploads["file"].Name || len(bytes.TrimSpace(text)) > 0 {
		id, err = s.app.ReadTranscript(ctx(c), user(c), snap, file, encoding, app.TranscriptUse{PlanID: planID, Form: carried})
	}
	if err != nil {
		return showAgain(c, err, func(message string) error {
			return show(c, transcriptRetryView(transcriptForm{transcriptAction(snap, planID), carried, string(text), message}))
		})
	}
	return redirect(c, "/transcripts/"+id)
}

type transcriptPage struct {
	*app.Transcript
	Catalog *catalog.Catalog
	ID      string
	Answers []app.RowAnswer
	// Revision is that of the plan which the courses go to.
	Revision int
	Error    string
}

func (p transcriptPage) count(matches func(sheet.TranscriptRow) bool) (count int) {
	for _, row := range p.Rows {
		if matches(row) {
			count++
		}
	}
	return count
}

// likelyWords names the likeliest of the courses that a row may count as.
func (p transcriptPage) likelyWords(row int) string {
	var names []string
	for _, option := range tickOptions(p.Catalog, first(p.Likely[row], 2)) {
		names = append(names, clipped(option.Label, 44))
	}
	if len(names) == 0 {
		return ""
	}
	return "Similar: " + strings.Join(names, "; ")
}

// asksAbout reports whether the preview asks what a row counts as.
func asksAbout(row sheet.TranscriptRow) bool { return !row.Matched && row.Outcome.Counts() }

func (s *server) showTranscript(c echo.Context) error { return s.renderTranscript(c, transcriptPage{}) }

func (s *server) renderTranscript(c echo.Context, p transcriptPage) (err error) {
	p.ID = c.Param("job")
	var snap *app.Snapshot
	if p.Transcript, snap, err = s.app.Transcript(ctx(c), user(c), p.ID); err != nil {
		return err
	}
	p.Catalog = snap.Catalog
	var request plan.Request
	if p.PlanID != "" {
		saved, err := s.app.Plan(ctx(c), user(c), p.PlanID)
		if err != nil {
			return err
		}
		p.Revision, request = saved.Stored.Revision, saved.Stored.Request
	} else if request, err = carriedRequest(snap, p.Form); err != nil {
		return err
	}
	if p.Answers == nil {
		p.Answers = p.AnswersFrom(request.Completed)
	}
	return show(c, transcriptView(p))
}

func (s *server) confirmTranscript(c echo.Context) error {
	transcript, snap, err := s.app.Transcript(ctx(c), user(c), c.Param("job"))
	if err != nil {
		return err
	}
	answers := make([]app.RowAnswer, len(transcript.Rows))
	for i := range answers {
		row := strconv.Itoa(i)
		answers[i] = app.RowAnswer{Keep: c.FormValue("keep-"+row) != "", CountsAs: strings.TrimSpace(c.FormValue("as-" + row))}
	}
	courses, err := transcript.Completed(snap.Catalog, answers)
	if err == nil && transcript.PlanID == "" {
		return returnToRequest(c, snap, transcript.Form, courses)
	}
	if err == nil {
		err = atRevision(c, func(_ string, revision int) error {
			return s.app.EditPlan(ctx(c), user(c), transcript.PlanID, revision, app.Complete(courses))
		})
	}
	if err != nil {
		return showAgain(c, err, func(message string) error {
			return s.renderTranscript(c, transcriptPage{Answers: answers, Error: message})
		})
	}
	return redirect(c, planPath(transcript.PlanID)+tabPaths[recordTab])
}
