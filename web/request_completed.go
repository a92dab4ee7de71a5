package web

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
)

var completedCredits = regexp.MustCompile(`(?i)\s*\((\d[\d.]*)\s*(?:credits?|cr|units?)?\)`)

const (
	detailMark = " | "
	// asWritten is a detail that says only that the line is one course, which the catalog may lack.
	asWritten = "as written"
)

type detail struct {
	name  string
	value *string
}

// details are what a line may say of a course after its grade, each as " | name: value".
func details(c *plan.Completed) []detail {
	return []detail{{"term", &c.Term}, {"from", &c.Institution}, {"counts as", &c.CountsAs}}
}

func showCompleted(snap *app.Snapshot, record []plan.Completed) string {
	list := make([]string, len(record))
	for i, completed := range record {
		list[i] = completed.Code
		if completed.Credits != nil {
			list[i] += " (" + completed.Credits.Words() + ")"
		}
		if completed.Grade != "" {
			list[i] += ": " + completed.Grade
		}
		for _, d := range details(&completed) {
			if *d.value != "" {
				list[i] += detailMark + d.name + ": " + *d.value
			}
		}
		if !snap.Knows(completed.Code) && !strings.Contains(list[i], detailMark) && (completed.Credits == nil || strings.ContainsAny(list[i], ",;")) {
			list[i] += detailMark + asWritten
		}
	}
	return oneALine(list)
}

// parseCompleted reads "CS 101", "CS 101: B+", "CS 101 B+" and "ART 100 (3 credits)". A course that the
// catalog does not know must give its credits or a detail, so that a slip of the keys is not taken for one.
func parseCompleted(snap *app.Snapshot, text string) (record []plan.Completed, _ error) {
	for _, line := range items(text, "") {
		courses, said := codeItems(snap.Catalog, line), []string(nil)
		if parts := strings.Split(line, detailMark); len(parts) > 1 && !snap.Knows(line) {
			courses, said = parts[:1], parts[1:]
		}
		for _, item := range courses {
			completed, err := parseCourse(snap, item, said)
			if err != nil {
				return nil, err
			}
			record = append(record, completed)
		}
	}
	return record, nil
}

func parseCourse(snap *app.Snapshot, item string, said []string) (plan.Completed, error) {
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
	if completed.Credits == nil && len(said) == 0 && !snap.Knows(completed.Code) {
		return completed, errors.New(sentence(noSuchCourse(snap.Catalog, completed.Code).Error()) +
			" For a course from elsewhere, add its credits: “" + completed.Code + " (3 credits)”.")
	}
	known := details(&completed)
	for _, text := range said {
		name, value, _ := strings.Cut(text, ":")
		if at := slices.IndexFunc(known, func(d detail) bool { return strings.EqualFold(d.name, strings.TrimSpace(name)) }); at >= 0 {
			*known[at].value = strings.TrimSpace(value)
		} else if text != asWritten {
			return completed, fmt.Errorf("after %s, %q should begin with “term:”, “from:” or “counts as:”", completed.Code, text)
		}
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
