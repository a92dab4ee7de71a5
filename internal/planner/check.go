package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// CheckReport is what a catalog's rules add up to. It is safe for concurrent use.
type CheckReport struct {
	// Layers holds the courses by the earliest term they could start in, with no load limit and whatever the season.
	Layers [][]catalog.ID
	// Layer is each course's index in Layers, or [NoLayer].
	Layer []int
	// Findings are the reader's and the check's together: errors, warnings, then notes, each by row.
	Findings []catalog.Finding

	unlocks func() [][]catalog.ID
}

// Check finds a catalog's layers, and whatever its owner should know about its rules.
func Check(cat *catalog.Catalog) *CheckReport {
	graph, layering := layerCourses(Newcomer(cat))
	r := &CheckReport{
		Layers:   make([][]catalog.ID, 0, len(layering.Layers)),
		Layer:    slices.Clone(layering.Of[:len(cat.Courses)]),
		Findings: append([]catalog.Finding{}, cat.Findings...),
		unlocks:  sync.OnceValue(func() [][]catalog.ID { return unlockedByEach(cat) }),
	}
	for _, layer := range layering.Layers {
		r.Layers = append(r.Layers, graph.courses(layer))
	}
	for len(r.Layers) > 0 && len(r.Layers[len(r.Layers)-1]) == 0 {
		r.Layers = r.Layers[:len(r.Layers)-1]
	}
	for _, cycle := range layering.Cycles {
		r.Findings = append(r.Findings, cycleFinding(cat, graph.courses(cycle.Loop), graph.courses(cycle.Group)))
	}
	for _, id := range graph.courses(layering.Behind) {
		if course := cat.Course(id); !course.Broken {
			message := course.Code + " can never be taken: it needs " + graph.obstacle(id, layering.Of) + "."
			r.Findings = append(r.Findings, catalog.NewFinding(catalog.Unreachable, course.Row, message, course.Code))
		}
	}
	r.Findings = append(append(r.Findings, unknownCourses(cat)...), redundantPrerequisites(cat, r.Layer)...)
	severities := []catalog.Severity{catalog.Error, catalog.Warning, catalog.Note}
	slices.SortStableFunc(r.Findings, func(a, b catalog.Finding) int {
		return cmp.Or(slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity), a.Row-b.Row)
	})
	return r
}

// HasErrors reports whether some course can never be planned.
func (r *CheckReport) HasErrors() bool {
	return len(r.Findings) > 0 && r.Findings[0].Severity == catalog.Error
}

// Unlocks lists, in order, the courses whose requisites name this one.
func (r *CheckReport) Unlocks(id catalog.ID) []catalog.ID { return r.unlocks()[id] }

func unlockedByEach(cat *catalog.Catalog) [][]catalog.ID {
	unlocks := make([][]catalog.ID, len(cat.Courses))
	for id := range everyID(cat) {
		for _, requisite := range Requisites(cat, id) {
			unlocks[requisite] = append(unlocks[requisite], id)
		}
	}
	return unlocks
}

// mostNamed is how many courses a message spells out.
const mostNamed = 12

func cycleFinding(cat *catalog.Catalog, loop, group []catalog.ID) catalog.Finding {
	codes := CodesOf(cat, loop)
	message := codes[0] + " needs itself, so it can never be taken."
	if len(codes) > 1 {
		needed := slices.Clone(codes)
		slices.Reverse(needed)
		if len(needed) > mostNamed {
			needed = append(needed[:mostNamed-1], fmt.Sprintf("a chain of %d more that ends at %s", len(needed)-mostNamed+1, codes[0]))
		}
		message = codes[0] + " needs " + strings.Join(needed, ", which needs ") + ", so none of them can be taken."
	}
	onLoop := slices.Sorted(slices.Values(loop))
	others := CodesOf(cat, slices.DeleteFunc(group, func(id catalog.ID) bool {
		_, found := slices.BinarySearch(onLoop, id)
		return found
	}))
	if len(others) > mostNamed {
		others = append(others[:mostNamed-1], fmt.Sprintf("%d more", len(others)-mostNamed+1))
	}
	if len(others) > 0 {
		message += " Other loops tie in " + strings.Join(others, ", ") + "."
	}
	return catalog.NewFinding(catalog.Cycle, cat.Course(loop[0]).Row, message, codes...)
}

// obstacle names the first part of a course's need that can never be met, given each node's layer.
func (g *layerGraph) obstacle(id catalog.ID, layer []int) string {
	if other, barred := g.barred[id]; barred {
		return g.kase.Catalog.Course(other).Code + ", which bars it"
	}
	need := g.kase.Option(id).Need
	counted := func(leaf *plan.Need) int64 {
		nodes := leaf.Pool.Courses
		if !leaf.Named() {
			nodes = []catalog.ID{catalog.ID(g.joints[poolNeedOf(leaf)])}
		}
		if slices.ContainsFunc(nodes, func(node catalog.ID) bool { return layer[node] != NoLayer }) {
			return leaf.Amount
		}
		return 0
	}
	for need.Pool == nil && need.Amount == int64(len(need.Parts)) {
		need = need.Parts[slices.IndexFunc(need.Parts, func(part *plan.Need) bool { return !part.Met(counted) })]
	}
	switch {
	case need.Named() && g.kase.Catalog.Course(need.Pool.Courses[0]).Broken:
		return need.Rule.Code + ", whose row has an error"
	case need.Named():
		return need.Rule.Code + ", which can never be taken"
	}
	return need.Rule.String() + ", and too few of those can be taken"
}

func unknownCourses(cat *catalog.Catalog) []catalog.Finding {
	var findings []catalog.Finding
	missing := func(codes []string) []string {
		codes = slices.DeleteFunc(codes, func(code string) bool {
			_, known := cat.Lookup(code)
			return known
		})
		slices.SortStableFunc(codes, func(a, b string) int { return strings.Compare(rule.Key(a), rule.Key(b)) })
		return slices.CompactFunc(codes, func(a, b string) bool { return rule.Key(a) == rule.Key(b) })
	}
	for i := range cat.Courses {
		course := &cat.Courses[i]
		for _, code := range missing(slices.Concat(requisiteCodes(course), course.Antirequisites, course.NotAfter)) {
			message := course.Code + " names " + code + ", which is not in the catalog."
			findings = append(findings, catalog.NewFinding(catalog.UnknownCourse, course.Row, message, course.Code, code))
		}
	}
	for _, program := range cat.Programs {
		for _, requirement := range program.Requirements {
			for _, code := range missing(appendCodes(nil, requirement.Rule)) {
				message := fmt.Sprintf("The requirement %q of %s names %s, which is not in the catalog.", requirement.Name, program.Name, code)
				findings = append(findings, catalog.NewFinding(catalog.UnknownCourse, 0, message, code))
			}
		}
	}
	return findings
}
