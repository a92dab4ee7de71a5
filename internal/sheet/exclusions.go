package sheet

import (
	"fmt"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// settleExclusions finds the antirequisites that can hold one way only, and moves them to "not after".
// A first course often lists its sequel, to bar going back. Held both ways, that would close the sequel to everyone.
func (result *Import) settleExclusions() {
	listedBy := map[string][]*catalog.Course{}
	for i := range result.Courses {
		for _, code := range result.Courses[i].Antirequisites {
			listedBy[rule.Key(code)] = append(listedBy[rule.Key(code)], &result.Courses[i])
		}
	}
	if len(listedBy) == 0 {
		return
	}
	byKey := make(map[string]*catalog.Course, len(result.Courses))
	for i := range result.Courses {
		byKey[rule.Key(result.Courses[i].Code)] = &result.Courses[i]
	}
	for i := range result.Courses {
		sequel := &result.Courses[i]
		listers := listedBy[rule.Key(sequel.Code)]
		if len(listers) == 0 || sequel.Prerequisites == nil {
			continue
		}
		route := route{byKey: byKey, seen: map[*catalog.Course]passability{sequel: passable}}
		route.bars = func(other *catalog.Course) bool {
			return slices.ContainsFunc(other.Antirequisites, isCodeOf(sequel)) && !slices.ContainsFunc(sequel.Antirequisites, isCodeOf(other))
		}
		if route.through(sequel.Prerequisites) != barred {
			continue
		}
		for _, first := range listers {
			if route.seen[first] != barred || !route.bars(first) {
				continue
			}
			first.Antirequisites = slices.DeleteFunc(first.Antirequisites, isCodeOf(sequel))
			first.NotAfter = distinct(append(first.NotAfter, sequel.Code))
			result.Findings = append(result.Findings, catalog.NewFinding(catalog.UnreadText, first.Row, fmt.Sprintf(
				"%[1]s lists %[2]s as an antirequisite, but also leads to it. That was read one way only: %[1]s cannot be taken after %[2]s.",
				first.Code, sequel.Code), first.Code))
		}
	}
}

func isCodeOf(course *catalog.Course) func(code string) bool {
	return func(code string) bool { return rule.Key(code) == rule.Key(course.Code) }
}

type passability uint8

const (
	unchecked passability = iota // a condition, or a course that the catalog lacks
	passable
	barred
)

// maxRoute is how many earlier courses are looked at for each sequel.
const maxRoute = 64

// route follows prerequisites back, to see whether every way passes a course that bars.
type route struct {
	byKey map[string]*catalog.Course
	seen  map[*catalog.Course]passability
	bars  func(*catalog.Course) bool
}

func (r route) through(needs *rule.Rule) passability {
	switch {
	case needs == nil || needs.Kind == rule.KindCredits || needs.Kind == rule.KindCourses:
		return passable
	case needs.Kind != rule.KindGroup:
		return r.throughCourse(r.byKey[rule.Key(needs.Code)])
	}
	var parts [barred + 1]int
	for _, part := range needs.Parts {
		parts[r.through(part)]++
	}
	switch {
	case parts[barred] > 0 && parts[passable] < needs.Count:
		return barred
	case parts[passable] > 0:
		return passable
	}
	return unchecked
}

func (r route) throughCourse(course *catalog.Course) passability {
	if known, ok := r.seen[course]; ok || course == nil {
		return known
	}
	r.seen[course] = passable
	if r.bars(course) || len(r.seen) < maxRoute && r.through(course.Prerequisites) == barred {
		r.seen[course] = barred
	}
	return r.seen[course]
}
