package planner

import (
	"iter"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// requisiteCodes lists every code that a course's requisites spell out, in any branch of a choice.
func requisiteCodes(course *catalog.Course) []string {
	codes := appendCodes(appendCodes(nil, course.Prerequisites), course.Corequisites)
	return append(codes, course.StrictCorequisites...)
}

func appendCodes(codes []string, r *rule.Rule) []string {
	for leaf := range r.Leaves() {
		if leaf.Kind == rule.KindCourse {
			codes = append(codes, leaf.Code)
		}
		for _, text := range leaf.Pool.From {
			if rule.NewPattern(text).Literal() {
				codes = append(codes, text)
			}
		}
	}
	return codes
}

// Requisites lists, in order, the other courses that a course's requisites name, under each of their codes.
func Requisites(cat *catalog.Catalog, id catalog.ID) []catalog.ID {
	var named []catalog.ID
	for _, code := range requisiteCodes(cat.Course(id)) {
		if other, ok := cat.Lookup(code); ok && cat.Twins(other)[0] != cat.Twins(id)[0] {
			named = append(named, cat.Twins(other)...)
		}
	}
	slices.Sort(named)
	return slices.Compact(named)
}

// everyID yields the id of each course.
func everyID(cat *catalog.Catalog) iter.Seq[catalog.ID] {
	return func(yield func(catalog.ID) bool) {
		for id := range catalog.ID(len(cat.Courses)) {
			if !yield(id) {
				return
			}
		}
	}
}

func membersOf(cat *catalog.Catalog, pool *plan.Pool) iter.Seq[catalog.ID] {
	if pool.Everything {
		return everyID(cat)
	}
	return slices.Values(pool.Courses)
}

// CodesOf lists the codes of some courses.
func CodesOf(cat *catalog.Catalog, ids []catalog.ID) []string {
	codes := make([]string, len(ids))
	for i, id := range ids {
		codes[i] = cat.Course(id).Code
	}
	return codes
}
