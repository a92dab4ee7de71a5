package api

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

func (s *service) addPlans() {
	add(s, operation{id: "listPlans", route: "GET /plans", summary: "List your saved plans", personal: true}, s.listPlans)
	add(s, operation{
		id: "savePlan", route: "POST /catalogs/{catalog}/plans", summary: "Save a schedule as a plan",
		status: http.StatusCreated, personal: true, body: s.scheduleBody(),
	}, inCatalog(s, s.savePlan))
	add(s, operation{id: "getPlan", route: "GET /plans/{plan}", summary: "Read a saved plan", personal: true}, s.getPlan)
	add(s, operation{
		id: "replacePlan", route: "PUT /plans/{plan}", summary: "Replace a saved plan's schedule",
		personal: true, body: s.scheduleBody(),
	}, s.replacePlan)
	add(s, operation{id: "verifyPlan", route: "GET /plans/{plan}/verify", summary: "List a saved plan's problems and audit it", personal: true}, s.verifyPlan)
	add(s, operation{
		id: "exportPlan", route: "GET /plans/{plan}/export", summary: "Download a saved plan",
		personal: true, files: []string{echo.MIMEApplicationJSON, app.CSVType},
	}, s.exportPlan)
	add(s, operation{id: "deletePlan", route: "DELETE /plans/{plan}", summary: "Delete a saved plan", personal: true}, s.deletePlan)
}

// PlanPath is the part of an input that names a saved plan.
type PlanPath struct {
	Plan string `path:"plan" doc:"The plan's id."`
}

// PlanSummary is a saved plan in a list.
type PlanSummary struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Catalog  string    `json:"catalog" doc:"The catalog's id."`
	Revision int       `json:"revision" doc:"Counts the plan's changes. A change must name the latest."`
	Written  time.Time `json:"written"`
}

func summarizePlan(p store.Plan) PlanSummary {
	return PlanSummary{p.ID, p.Name, p.CatalogID, p.Revision, p.Written.UTC()}
}

type savedPlan struct {
	PlanSummary
	CatalogVersion int            `json:"catalog_version" doc:"A plan stays on the version that it was made for."`
	Schedule       *plan.Schedule `json:"schedule"`
}

func (s *service) listPlans(c call, in *Paging) (*answer[page[PlanSummary]], error) {
	plans, err := s.app.Plans(c.ctx, c.user)
	if err != nil {
		return nil, err
	}
	return paged(c, *in, plans, each(summarizePlan))
}

func (s *service) getPlan(c call, in *PlanPath) (*answer[savedPlan], error) {
	saved, err := s.app.Plan(c.ctx, c.user, in.Plan)
	if err != nil {
		return nil, err
	}
	return answered(savedPlan{summarizePlan(saved.Stored), saved.Snapshot.Version.Number, saved.Export()}, nil)
}

type savePlanInput struct {
	CatalogPath
	Name string `query:"name" default:"My plan" doc:"The name for a schedule that carries none."`
}

func (s *service) savePlan(c call, snap *app.Snapshot, in *savePlanInput) (*created[savedPlan], error) {
	export, err := readBody(c, asSent)
	if err != nil {
		return nil, err
	}
	id, err := s.app.ImportPlan(c.ctx, c.user, snap, in.Name, export)
	if err != nil {
		return nil, err
	}
	saved, err := s.getPlan(c, &PlanPath{id})
	if err != nil {
		return nil, err
	}
	return &created[savedPlan]{Prefix + "/plans/" + id, saved.Body}, nil
}

type replacePlanInput struct {
	PlanPath
	Revision int `query:"revision" required:"true" doc:"The revision that you read. If it is no longer the latest, the answer is 409."`
}

func (s *service) replacePlan(c call, in *replacePlanInput) (*answer[savedPlan], error) {
	var note struct{ Note *string } // an empty one is not one left out
	schedule, err := readBody(c, func(data []byte) (plan.Schedule, error) {
		_ = json.Unmarshal(data, &note) // the schedule's reader has the better words
		return plan.ReadSchedule(data)
	})
	if err != nil {
		return nil, err
	}
	refusal := s.app.ReplacePlan(c.ctx, c.user, in.Plan, in.Revision, schedule, note.Note != nil)
	if refusal != nil && app.KindOf(refusal) != app.Conflict {
		return nil, refusal
	}
	current, err := s.getPlan(c, &in.PlanPath)
	if err == nil && refusal != nil {
		return nil, located{refusal, huma.ErrorDetail{Location: "query.revision", Message: "The value is the plan as it is now.", Value: current.Body}}
	}
	return current, err
}

func (s *service) verifyPlan(c call, in *PlanPath) (*answer[plan.Verdict], error) {
	saved, err := s.app.Plan(c.ctx, c.user, in.Plan)
	if err != nil {
		return nil, err
	}
	return answered(s.app.ReportVerdict(c.ctx, c.user, saved.Snapshot, saved.Export()))
}

type exportPlanInput struct {
	PlanPath
	Format string `query:"format" enum:"json,csv,degree-plan" default:"json" doc:"A schedule, a spreadsheet, or a Curricular Analytics degree plan."`
}

func (s *service) exportPlan(c call, in *exportPlanInput) (*file, error) {
	saved, err := s.app.Plan(c.ctx, c.user, in.Plan)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	format := app.PlanFormats[slices.IndexFunc(app.PlanFormats, func(f app.PlanFormat) bool { return f.Name == in.Format })]
	err = format.Write(&data, saved.Stored.Name, saved.PlanView, saved.Export())
	return &file{format.ContentType, data.Bytes()}, err
}

func (s *service) deletePlan(c call, in *PlanPath) (*struct{}, error) {
	return nil, s.app.DeletePlan(c.ctx, c.user, in.Plan)
}
