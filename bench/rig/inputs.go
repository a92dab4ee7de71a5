package rig

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
)

// ProseCatalog makes up a catalog in CSV, in subjects of 400 courses. Nearly all have prerequisites, in sentences.
func ProseCatalog(courses int) string {
	const perSubject = 400
	phrasings := []string{
		"%[1]s.",
		"Prerequisite: %[1]s and either %[2]s or %[3]s.",
		"%[1]s with a grade of C or better, or permission of the instructor.",
		"One of %[1]s, %[2]s or %[3]s; junior standing.",
		"Completion of %[1]s and %[2]s. %[3]s is recommended.",
		"%[1]s, and %[2]s (may be taken concurrently).",
	}
	code := func(i int) string {
		subject := i / perSubject
		return fmt.Sprintf("Q%c%c%c %d", 'A'+subject%26, 'A'+subject/26%26, 'A'+subject/676, 100+i%perSubject)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var file strings.Builder
	file.WriteString("code,title,credits,prerequisites,description\n")
	for i := range courses {
		var needs string
		if place := i % perSubject; place >= 8 {
			earlier := func() string { return code(i - place + random.IntN(place)) }
			elsewhere := code(random.IntN(i/perSubject+1)*perSubject + random.IntN(8))
			needs = fmt.Sprintf(phrasings[random.IntN(len(phrasings))], earlier(), earlier(), elsewhere)
		}
		fmt.Fprintf(&file, "%s,Course %d,3,%q,A made-up course with a description of about the usual length for a short one.\n", code(i), i, needs)
	}
	return file.String()
}

// Sample picks up to so many courses at random from the second to the fourth layer, leaving out those that clash with any other.
func Sample(cat *catalog.Catalog, report *planner.CheckReport, count int) (courses []*rule.Rule) {
	layers := report.Layers
	ids := slices.DeleteFunc(slices.Concat(layers[min(1, len(layers)-1):min(4, len(layers))]...), func(id catalog.ID) bool {
		return len(cat.Excludes(id)) > 0 || cat.Course(id).Offered.Never
	})
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(ids))[:min(count, len(ids))] {
		courses = append(courses, rule.Course(cat.Course(ids[i]).Code))
	}
	return courses
}

// Degree asks for a catalog's first program or, where it has none, for as many courses from all over it.
func Degree(cat *catalog.Catalog, report *planner.CheckReport) plan.Request {
	if len(cat.Programs) > 0 {
		return plan.Request{Programs: []string{cat.Programs[0].Name}}
	}
	courses := Sample(cat, report, 28)
	return plan.Request{Goal: rule.Of(len(courses)*3/4, courses...).String()}
}
