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
	repeatCost       = 100
)

// taste ranks the courses that would serve equally well.
type taste struct {
	kase      *plan.Case
	preferred []catalog.ID
	shown     map[catalog.ID]int // how many of the plans to differ from have each course
	near      map[string]bool    // the student's subjects
	known     map[catalog.ID]int64
}

func newTaste(kase *plan.Case, unlike [][]plan.Placement) *taste {
	t := &taste{kase: kase, shown: map[catalog.ID]int{}, known: map[catalog.ID]int64{}}
	if len(kase.Request.Prefer) > 0 {
		t.preferred = kase.Catalog.Members(rule.Pool{From: kase.Request.Prefer})
	}
	for _, placement := range slices.Concat(unlike...) {
		t.shown[placement.Course]++
	}
	return t
}

func (t *taste) prefers(id catalog.ID) bool {
	_, found := slices.BinarySearch(t.preferred, id)
	return found
}

// isNear reports whether the goal or a requirement names the subject outside a long list, or the student has studied it.
func (t *taste) isNear(subject string) bool {
	if t.near == nil {
		t.near = map[string]bool{}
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
		for _, id := range need.Pool.Courses {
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
	if cost, ok := t.known[id]; ok {
		return cost
	}
	course := t.kase.Catalog.Course(id)
	cost := 1 + min(int(rank(course)), 60)*levelCost/10 + alreadyShownCost*t.shown[id]
	if len(t.preferred) > 0 && !t.prefers(id) {
		cost += unpreferredCost
	}
	if !t.isNear(course.Subject()) {
		cost += farSubjectCost
	}
	if course.Credits.Variable() || course.Credits.Min == 0 || titleSays(course, finalWords) || titleSays(course, arrangedWords) {
		cost += arrangedCost
	}
	if course.Offered.Stated() {
		cost += narrowCost * max(len(catalog.Seasons)-len(course.Offered.In), 0)
	} else {
		cost += unconfirmedCost
	}
	t.known[id] = int64(cost)
	return int64(cost)
}

// Words in a title that mark a course for the start of a degree, for its end, and one that has to be arranged.
var (
	firstWords    = []string{"first-year", "freshman", "orientation"}
	finalWords    = []string{"thesis", "dissertation", "capstone", "senior"}
	arrangedWords = []string{"independent", "individual", "directed", "tutorial", "internship", "practicum", "placement", "special", "honors", "honours", "exchange"}
)

func titleSays(course *catalog.Course, words []string) bool {
	for word := range strings.FieldsSeq(course.Title) {
		word = strings.TrimRight(word, ":,")
		if slices.ContainsFunc(words, func(marker string) bool { return len(marker) == len(word) && strings.EqualFold(marker, word) }) {
			return true
		}
	}
	return false
}

const (
	// slotRank puts a course that is there only for its credits after the foundations, whatever its number.
	slotRank = 29
	// lastRank is above the rank of any course number.
	lastRank = 100
)

// rank orders courses by their numbers, in tenths of a level: 30 for "CS 301" and 31 for "COMP3121".
func rank(course *catalog.Course) int32 {
	if titleSays(course, finalWords) {
		return lastRank
	}
	if titleSays(course, firstWords) {
		return 0
	}
	number := course.Number()
	value, _ := strconv.Atoi(number[:min(len(number), 3)]) // a code with no number ranks first
	return int32(value / 10)
}
