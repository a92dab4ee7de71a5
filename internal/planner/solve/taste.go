package solve

import (
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// What counts against a course among equally good ones, out of about maxDistaste.
const (
	maxDistaste      = 1000
	unpreferredCost  = 400
	alreadyShownCost = 300
	farSubjectCost   = 40
	levelCost        = 25
	arrangedCost     = 150 // a thesis, an internship and the like, which a student cannot simply enrol in
	unconfirmedCost  = 45  // the catalog does not say when it runs, though it does for others
	narrowCost       = 4   // for each season in which it does not run
	otherCodeCost    = 200 // the student knows it by another code
	remedialCost     = 150 // a later course bars it, so it is for those who are not ready for that one
	repeatCost       = 100
)

// taste ranks the courses that would serve equally well.
type taste struct {
	kase *plan.Case
	// indifferent spares the ranking, where any plan will do.
	indifferent bool
	preferred   []catalog.ID
	shown       map[catalog.ID]int  // how many of the plans to differ from have each course
	near        map[string]bool     // the student's subjects
	renamed     map[catalog.ID]bool // cross-listings of the courses that are asked for by name
	known       []int32             // by course; 0 until its distaste is asked for
}

func newTaste(kase *plan.Case, options *Options) *taste {
	t := &taste{kase: kase, indifferent: options.AnyPlan, shown: map[catalog.ID]int{}}
	if len(kase.Request.Prefer) > 0 {
		t.preferred = kase.Catalog.Members(rule.Pool{From: kase.Request.Prefer})
	}
	for _, placement := range options.Like {
		t.preferred = append(t.preferred, placement.Course)
	}
	slices.Sort(t.preferred)
	for _, placement := range slices.Concat(options.Unlike...) {
		t.shown[placement.Course]++
	}
	return t
}

// SortByTaste puts first the courses that the search would sooner pick among equally good ones.
func SortByTaste(kase *plan.Case, ids []catalog.ID) {
	t := newTaste(kase, &Options{})
	slices.SortStableFunc(ids, func(a, b catalog.ID) int { return int(t.distaste(a) - t.distaste(b)) })
}

func (t *taste) prefers(id catalog.ID) bool {
	_, found := slices.BinarySearch(t.preferred, id)
	return found
}

// isNear reports whether the goal or a requirement names the subject outside a long list, or the student has studied it.
func (t *taste) isNear(subject string) bool {
	if t.near == nil {
		t.near, t.renamed = map[string]bool{}, map[catalog.ID]bool{}
		t.noteSubjects(t.kase.Goal)
		for _, requirement := range t.kase.Requirements {
			t.noteSubjects(requirement.Need)
		}
		for _, earned := range t.kase.Record {
			if earned.Course != catalog.None {
				t.near[t.kase.Catalog.Course(earned.Course).Subject()] = true
			}
		}
	}
	return t.near[subject]
}

func (t *taste) noteSubjects(need *plan.Need) {
	switch {
	case need == nil:
	case need.Named():
		named, _ := t.kase.Catalog.Lookup(need.Rule.Code)
		for _, id := range need.Pool.Courses {
			t.renamed[id] = id != named && slices.Contains(t.kase.Catalog.Twins(id), named)
			t.near[t.kase.Catalog.Course(id).Subject()] = true
		}
	case int64(len(need.Parts)) <= need.Amount+2:
		for _, part := range need.Parts {
			t.noteSubjects(part)
		}
	}
}

// distaste is above zero, and lower for a course that an adviser would sooner suggest.
func (t *taste) distaste(id catalog.ID) int64 {
	if t.indifferent {
		return 1
	}
	if t.known == nil {
		t.known = make([]int32, len(t.kase.Catalog.Courses))
	}
	if t.known[id] != 0 {
		return int64(t.known[id])
	}
	course := t.kase.Catalog.Course(id)
	says := titleSays(course)
	cost := 1 + min(int(rankOf(course, says)), 60)*levelCost/10 + alreadyShownCost*t.shown[id]
	if len(t.preferred) > 0 && !t.prefers(id) {
		cost += unpreferredCost
	}
	if !t.isNear(course.Subject()) {
		cost += farSubjectCost
	}
	if len(course.NotAfter) > 0 {
		cost += remedialCost
	}
	if t.renamed[id] {
		cost += otherCodeCost
	}
	if course.Credits.Variable() || course.Credits.Min == 0 || says&(saysLast|saysArranged) != 0 {
		cost += arrangedCost
	}
	if course.Offered.Stated() {
		cost += narrowCost * max(len(catalog.Seasons)-len(course.Offered.In), 0)
	} else {
		cost += unconfirmedCost
	}
	t.known[id] = int32(cost)
	return int64(cost)
}

// marks are what a title says of a course.
type marks uint8

const (
	saysFirst marks = 1 << iota
	saysLast
	saysArranged
)

var markedWords = map[string]marks{
	"first-year": saysFirst, "freshman": saysFirst, "orientation": saysFirst,
	"thesis": saysLast, "dissertation": saysLast, "capstone": saysLast, "senior": saysLast,
	"independent": saysArranged, "individual": saysArranged, "directed": saysArranged, "tutorial": saysArranged,
	"internship": saysArranged, "practicum": saysArranged, "placement": saysArranged, "special": saysArranged,
	"higher": saysArranged, "honors": saysArranged, "honours": saysArranged, "exchange": saysArranged,
}

func titleSays(course *catalog.Course) (says marks) {
	for word := range strings.SplitSeq(strings.ToLower(course.Title), " ") {
		says |= markedWords[strings.TrimRight(word, ":,")]
	}
	return says
}

const (
	// slotRank puts a course that is there only for its credits after the foundations, whatever its number.
	slotRank = 29
	// lastRank is above the rank of any course number.
	lastRank = 100
)

func rank(course *catalog.Course) int32 { return rankOf(course, titleSays(course)) }

// rankOf orders courses by their numbers, in tenths of a level: 30 for "CS 301" and 31 for "COMP3121".
func rankOf(course *catalog.Course, says marks) int32 {
	switch {
	case says&saysLast != 0:
		return lastRank
	case says&saysFirst != 0:
		return 0
	}
	number := course.Number()
	value, _ := strconv.Atoi(number[:min(len(number), 3)]) // a code with no number ranks first
	return int32(value / 10)
}
