package sheet

import (
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Template is a small catalog to download and type over.
func Template() *catalog.Contents {
	credits := func(amount credit.Amount) credit.Range { return credit.Exactly(amount * credit.One) }
	runs := func(seasons ...catalog.Season) (offering catalog.Offering) {
		for _, season := range seasons {
			offering.In = append(offering.In, catalog.Window{Season: season})
		}
		return offering
	}
	programming, structures, calculus := rule.Course("CS 101"), rule.Course("CS 201"), rule.Course("MATH 120")
	courses := []catalog.Course{
		{Code: "CS 101", Title: "Programming", Credits: credits(4), Offered: runs(catalog.Fall, catalog.Spring)},
		{Code: "MATH 120", Title: "Calculus", Credits: credits(4), Antirequisites: []string{"MATH 125"}},
		{Code: "MATH 125", Title: "Calculus for Biologists", Credits: credits(4), Offered: runs(catalog.Fall)},
		{Code: "CS 201", Title: "Data Structures", Credits: credits(4), Offered: runs(catalog.Spring),
			Prerequisites: rule.All(programming, rule.Any(calculus, rule.Course("MATH 125")))},
		{Code: "PHYS 110", Title: "Mechanics", Credits: credits(3), Corequisites: calculus, StrictCorequisites: []string{"PHYS 110L"}, Tags: []string{"science"}},
		{Code: "PHYS 110L", Title: "Mechanics Lab", Credits: credits(1), Tags: []string{"science", "lab"}},
		{Code: "CS 310", Title: "Logic", Credits: credits(3), Prerequisites: structures, SameAs: []string{"PHIL 310"}},
		{Code: "CS 390", Title: "Research Project", Credits: credit.Range{Min: credit.One, Max: 4 * credit.One}, Repeat: 2,
			Prerequisites: rule.All(structures, rule.Condition("consent of instructor"))},
	}
	return &catalog.Contents{
		Courses:  courses,
		Settings: catalog.InferSettings(courses),
		Programs: []catalog.Program{{Name: "Computing minor", Requirements: []catalog.Requirement{
			{Name: "Core", Rule: rule.All(programming, structures)},
			{Name: "Elective", Rule: &rule.Rule{Kind: rule.KindCourses, Count: 1, Pool: rule.Pool{From: []string{"CS 3xx"}}}},
			{Name: "Total", Rule: &rule.Rule{Kind: rule.KindCredits, Credits: 18 * credit.One}, Overlap: true},
		}}},
	}
}
