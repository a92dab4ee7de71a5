package api

import (
	"math"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
)

func (s *service) addPlanning() {
	add(s, operation{id: "findPlan", route: "POST /catalogs/{catalog}/plan", summary: "Find the best plan", body: s.requestBody()}, inCatalog(s, s.findPlan))
	add(s, operation{
		id: "verifySchedule", route: "POST /catalogs/{catalog}/verify", summary: "List a schedule's problems and audit it",
		body: s.scheduleBody(),
	}, inCatalog(s, s.verifySchedule))
	add(s, operation{id: "orderCatalog", route: "GET /catalogs/{catalog}/orderings", summary: "Count and list the orders of all courses"}, inCatalog(s, s.orderCatalog))
	add(s, operation{
		id: "orderPlan", route: "POST /catalogs/{catalog}/orderings", summary: "Count and list the orders of the best plan's courses",
		body: s.requestBody(),
	}, inCatalog(s, s.orderPlan))
}

// Searching is the query of every operation that searches for a plan.
type Searching struct {
	Seconds float64 `query:"time_limit" exclusiveMinimum:"0" maximum:"10" default:"5" doc:"Seconds to search before settling for the best plan so far."`
}

// Resolve refuses NaN, which passes the schema's bounds.
func (s *Searching) Resolve(huma.Context) []error {
	if math.IsNaN(s.Seconds) {
		return []error{&huma.ErrorDetail{Location: "query.time_limit", Message: "expected a number of seconds"}}
	}
	return nil
}

func (s *Searching) limit() time.Duration { return time.Duration(s.Seconds * float64(time.Second)) }

type findPlanInput struct {
	CatalogPath
	Searching
	Explain bool `query:"explain" doc:"Say why the plan is no shorter and why each course is in it or, with no plan, what would give one."`
	Others  int  `query:"others" minimum:"0" maximum:"10" doc:"Also find up to this many other plans that are as short."`
}

func (s *service) findPlan(c call, snap *app.Snapshot, in *findPlanInput) (*answer[*app.PlanReport], error) {
	request, err := readBody(c, plan.ReadRequest)
	if err != nil {
		return nil, err
	}
	return answered(s.app.ReportPlan(c.ctx, c.user, snap, request, app.Extras{TimeLimit: in.limit(), Explain: in.Explain, Others: in.Others}))
}

func (s *service) verifySchedule(c call, snap *app.Snapshot, _ *CatalogPath) (*answer[plan.Verdict], error) {
	schedule, err := readBody(c, plan.ReadSchedule)
	if err != nil {
		return nil, err
	}
	return answered(s.app.ReportVerdict(c.ctx, c.user, snap, &schedule))
}

// Ordering is the input of both kinds of orderings.
type Ordering struct {
	CatalogPath
	List   int  `query:"list" minimum:"0" maximum:"1000" default:"1" doc:"How many orders to list."`
	Skip   int  `query:"skip" minimum:"0" maximum:"1000000" doc:"How many orders to pass over first."`
	Random bool `query:"random" doc:"List orders drawn at random."`
}

func (o Ordering) listing() app.Listing {
	return app.Listing{List: o.List, Skip: o.Skip, Random: o.Random}
}

func (s *service) orderCatalog(c call, snap *app.Snapshot, in *Ordering) (*answer[app.OrderingsReport], error) {
	return answered(s.app.ReportOrderings(c.ctx, c.user, snap, nil, 0, in.listing()))
}

type orderPlanInput struct {
	Ordering
	Searching
}

func (s *service) orderPlan(c call, snap *app.Snapshot, in *orderPlanInput) (*answer[app.OrderingsReport], error) {
	request, err := readBody(c, plan.ReadRequest)
	if err != nil {
		return nil, err
	}
	return answered(s.app.ReportOrderings(c.ctx, c.user, snap, &request, in.limit(), in.listing()))
}
