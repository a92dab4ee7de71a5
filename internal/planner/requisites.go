package planner

import (
	"iter"
	"maps"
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

// unavoidable lists the leaves that name a course which the rule cannot do without.
func unavoidable(r *rule.Rule) (leaves []*rule.Rule) {
	if r.IsAll() {
		for _, part := range r.Parts {
			leaves = append(leaves, unavoidable(part)...)
		}
	} else if r != nil && r.Kind == rule.KindCourse {
		leaves = append(leaves, r)
	}
	return leaves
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

// widestOwnPool is the size past which a pool is a distribution requirement, and not a program's own courses.
const widestOwnPool = 60

// ProgramCourses lists, in order, the courses that a program names, those of its narrower pools, and
// all that the named ones cannot do without.
func ProgramCourses(cat *catalog.Catalog, program *catalog.Program) []catalog.ID {
	chosen := map[catalog.ID]bool{}
	var choose func(r *rule.Rule)
	choose = func(r *rule.Rule) {
		for _, leaf := range unavoidable(r) {
			if id, known := cat.Lookup(leaf.Code); known && !chosen[id] {
				chosen[id] = true
				choose(cat.Course(id).Prerequisites)
				choose(cat.Course(id).Corequisites)
			}
		}
	}
	ids := []catalog.ID{}
	for _, requirement := range program.Requirements {
		for leaf := range requirement.Rule.Leaves() {
			if choose(leaf); len(leaf.Pool.From) > 0 && !leaf.AtMost {
				if members := cat.Members(leaf.Pool); len(members) <= widestOwnPool {
					ids = append(ids, members...)
				}
			}
		}
	}
	ids = slices.AppendSeq(ids, maps.Keys(chosen))
	slices.Sort(ids)
	return slices.Compact(ids)
}
