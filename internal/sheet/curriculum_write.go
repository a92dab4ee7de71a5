package sheet

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// listing is one row of a Curricular Analytics file. Its term is 0 outside a degree plan.
type listing struct {
	course  *catalog.Course
	id      string
	credits credit.Amount
	term    int
}

// WriteCurriculum writes a catalog as a Curricular Analytics curriculum. That format has no "or",
// so a choice is written as its first branch that the catalog has, and conditions are left out.
func WriteCurriculum(w io.Writer, name string, cat *catalog.Catalog) error {
	listings := make([]listing, len(cat.Courses))
	for i := range cat.Courses {
		listings[i] = listing{course: &cat.Courses[i], credits: cat.Courses[i].Credits.Min}
	}
	return writeListings(w, name, cat, listings, false)
}

// WriteDegreePlan writes a schedule as a Curricular Analytics degree plan. A choice is written as
// the branch that the schedule takes. That format has no empty terms, so they are left out.
func WriteDegreePlan(w io.Writer, name string, cat *catalog.Catalog, schedule *plan.Schedule) error {
	var listings []listing
	number := 0
	for _, term := range schedule.Terms {
		if len(term.Courses) > 0 {
			number++
		}
		for _, planned := range term.Courses {
			course := &catalog.Course{Code: planned.Code, Title: planned.Title}
			if id, ok := cat.Lookup(planned.Code); ok {
				course = cat.Course(id)
			}
			listings = append(listings, listing{course: course, credits: planned.Credits, term: number})
		}
	}
	return writeListings(w, name, cat, listings, true)
}

func writeListings(w io.Writer, name string, cat *catalog.Catalog, listings []listing, isPlan bool) error {
	system := "semester"
	if cat.Settings.Quarters {
		system = "quarter"
	}
	rows := [][]string{{"Curriculum", name}, {"Institution"}, {"Degree Type"}, {"System Type", system}, {"CIP"}, {"Courses"}}
	columns := []string{"Course ID", "Course Name", "Prefix", "Number", "Prerequisites", "Corequisites", "Strict-Corequisites",
		"Credit Hours", "Institution", "Canonical Name"}
	if isPlan {
		rows, columns = slices.Insert(rows, 1, []string{"Degree Plan", name}), append(columns, "Term")
	}
	for i := range rows {
		rows[i] = append(rows[i], make([]string, len(columns)-len(rows[i]))...)
	}
	rows = append(rows, columns)
	giveIDs(listings)
	links := newLinks(cat, listings)
	for _, l := range listings {
		title, prefix, number := curriculumNames(l.course)
		before, byThen, together := links.of(l)
		cells := []string{l.id, title, prefix, number, before, byThen, together, l.credits.String(), "", "", strconv.Itoa(l.term)}
		rows = append(rows, cells[:len(columns)])
	}
	return WriteCSV(w, slices.Values(rows))
}

// giveIDs keeps the IDs that the courses came with, if each row has its own.
func giveIDs(listings []listing) {
	seen := codeSet{}
	keep := !slices.ContainsFunc(listings, func(l listing) bool { return !isDigits(l.course.ExternalID) || !seen.add(l.course.ExternalID) })
	for i := range listings {
		if listings[i].id = strconv.Itoa(i + 1); keep {
			listings[i].id = listings[i].course.ExternalID
		}
	}
}

// curriculumNames splits a code so that it reads back the same.
func curriculumNames(course *catalog.Course) (title, prefix, number string) {
	code := course.Code
	if code == course.Title {
		return code, "", ""
	}
	if at := strings.LastIndex(code, copyMark); at > 0 && isDigits(code[at+len(copyMark):]) {
		code = code[:at]
	}
	prefix = (&catalog.Course{Code: code}).Subject()
	if number = strings.TrimLeft(code[len(prefix):], " -_"); prefix == "" || !startsWithDigit(number) {
		return code, "", ""
	}
	return cmp.Or(course.Title, code), prefix, number
}

// links finds the rows that meet a course's requisites.
type links struct {
	cat  *catalog.Catalog
	rows map[catalog.ID][]listing // by first twin, in order of term
}

func newLinks(cat *catalog.Catalog, listings []listing) links {
	l := links{cat, map[catalog.ID][]listing{}}
	for _, row := range listings {
		if id, ok := cat.Lookup(row.course.Code); ok {
			l.rows[cat.Twins(id)[0]] = append(l.rows[cat.Twins(id)[0]], row)
		}
	}
	return l
}

// find gives the ID of the last row for a code within some terms.
func (l links) find(code string, earliest, latest int) (string, bool) {
	if id, ok := l.cat.Lookup(code); ok {
		for _, row := range slices.Backward(l.rows[l.cat.Twins(id)[0]]) {
			if row.term == 0 || row.term >= earliest && row.term <= latest {
				return row.id, true
			}
		}
	}
	return "", false
}

// link is a row that another needs.
type link struct {
	id         string
	concurrent bool
}

func (l links) of(taker listing) (before, byThen, together string) {
	earlier, _ := l.meet(taker.course.Prerequisites, taker.term, false)
	alongside, _ := l.meet(taker.course.Corequisites, taker.term, true)
	ids := map[bool][]string{}
	for _, needed := range slices.Concat(earlier, alongside) {
		ids[needed.concurrent] = append(ids[needed.concurrent], needed.id)
	}
	var strict []string
	for _, code := range taker.course.StrictCorequisites {
		if id, ok := l.find(code, taker.term, taker.term); ok {
			strict = append(strict, id)
		}
	}
	join := func(ids []string) string { return strings.Join(distinct(ids), ";") }
	return join(ids[false]), join(ids[true]), join(strict)
}

// meet lists the rows that a rule uses, and reports whether they meet it whole.
func (l links) meet(r *rule.Rule, term int, concurrent bool) (used []link, met bool) {
	if r == nil {
		return nil, true
	}
	if r.Kind == rule.KindCourse {
		latest := term - 1
		if concurrent = concurrent || r.Concurrent; concurrent {
			latest = term
		}
		if id, ok := l.find(r.Code, 1, latest); ok {
			return []link{{id, concurrent}}, true
		}
		return nil, false
	}
	var whole, partial [][]link
	for _, part := range r.Parts {
		if rows, ok := l.meet(part, term, concurrent); ok {
			whole = append(whole, rows)
		} else if len(rows) > 0 {
			partial = append(partial, rows)
		}
	}
	branches := slices.Concat(whole, partial)
	return slices.Concat(branches[:min(r.Count, len(branches))]...), r.Kind == rule.KindGroup && len(whole) >= r.Count
}
