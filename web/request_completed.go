package web

import (
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"strings"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
)

var completedCredits = regexp.MustCompile(`(?i)\s*\((\d[\d.]*)\s*(?:credits?|cr|units?)?\)`)

// recordedKey names the checkboxes of a record that is shown as a list. Each holds its row as JSON.
const recordedKey = "recorded"

// recordFields show a record as lines to edit or, where it says more than lines can, as a list to tick.
func recordFields(snap *app.Snapshot, record *[]plan.Completed) []requestField {
	lines := showCompleted(*record)
	var rows []string
	if read, err := parseCompleted(snap, lines); err != nil || !reflect.DeepEqual(read, *record) {
		for _, completed := range *record {
			row, _ := json.Marshal(completed) // it holds only text and numbers
			lines, rows = "", append(rows, string(row))
		}
	}
	return []requestField{
		{recordedKey, func() []string { return rows }, func(ticked []string) (err error) {
			*record, err = parseRecorded(ticked)
			return err
		}},
		{"completed", func() []string { return []string{lines} }, func(typed []string) error {
			more, err := parseCompleted(snap, itemAt(typed, 0))
			*record = append(*record, more...)
			return err
		}},
	}
}

func parseRecorded(rows []string) (record []plan.Completed, _ error) {
	for _, row := range rows {
		var completed plan.Completed
		if err := json.Unmarshal([]byte(row), &completed); err != nil {
			return nil, errors.New("a completed course could not be read: add your transcript again")
		}
		record = append(record, completed)
	}
	return record, nil
}

func showCompleted(record []plan.Completed) string {
	list := make([]string, len(record))
	for i, completed := range record {
		list[i] = completed.Code
		if completed.Credits != nil {
			list[i] += " (" + completed.Credits.Words() + ")"
		}
		if completed.Grade != "" {
			list[i] += ": " + completed.Grade
		}
	}
	return oneALine(list)
}

// parseCompleted reads "CS 101", "CS 101: B+", "CS 101 B+" and "ART 100 (3 credits)". A course that the
// catalog does not know must give its credits, so that a slip of the keys is not taken for one.
func parseCompleted(snap *app.Snapshot, text string) (record []plan.Completed, _ error) {
	for _, item := range codeItems(snap.Catalog, text) {
		completed, err := parseCourse(snap, item)
		if err != nil {
			return nil, err
		}
		record = append(record, completed)
	}
	return record, nil
}

func parseCourse(snap *app.Snapshot, item string) (plan.Completed, error) {
	completed := plan.Completed{Code: item}
	if found := completedCredits.FindStringSubmatch(item); found != nil && !snap.Knows(item) {
		amount, err := parseCredits(found[1])
		if err != nil {
			return completed, err
		}
		completed.Code, completed.Credits = strings.Replace(item, found[0], "", 1), &amount
	}
	if !snap.Knows(completed.Code) {
		completed.Code, completed.Grade = cutGrade(snap, completed.Code)
	}
	if completed.Credits == nil && !snap.Knows(completed.Code) {
		return completed, errors.New(sentence(noSuchCourse(snap.Catalog, completed.Code).Error()) +
			" For a course from elsewhere, add its credits: “" + completed.Code + " (3 credits)”.")
	}
	return completed, nil
}

func cutGrade(snap *app.Snapshot, text string) (code, grade string) {
	at := strings.LastIndex(text, ":")
	if _, isGrade := snap.Catalog.Settings.Grades.Passes(text[at+1:]); !isGrade && at >= 0 && !snap.Knows(text[:at]) {
		return text, "" // the colon is part of a name
	}
	if space := strings.LastIndexAny(text, " \t"); at < 0 && space > 0 && snap.Knows(text[:space]) {
		at = space
	}
	if at < 0 {
		return text, ""
	}
	return strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+1:])
}
