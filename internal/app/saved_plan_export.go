package app

import (
	"encoding/json"
	"io"

	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

// PlanFormat is a kind of file that a plan can be saved as.
type PlanFormat struct {
	Name, Label, Suffix, ContentType string
	Write                            func(w io.Writer, name string, view *PlanView, schedule *plan.Schedule) error
}

// PlanFormats lists them, with the one that can be imported again first.
var PlanFormats = []PlanFormat{
	{"json", "JSON, to import again", ".json", "application/json", func(w io.Writer, _ string, _ *PlanView, schedule *plan.Schedule) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(schedule)
	}},
	{"csv", "CSV, for a spreadsheet", ".csv", CSVType, func(w io.Writer, _ string, _ *PlanView, schedule *plan.Schedule) error {
		return sheet.WriteScheduleCSV(w, schedule)
	}},
	{"degree-plan", "Curricular Analytics degree plan", "-degree-plan.csv", CSVType, func(w io.Writer, name string, view *PlanView, schedule *plan.Schedule) error {
		return sheet.WriteDegreePlan(w, name, view.Snapshot.Catalog, schedule)
	}},
}
