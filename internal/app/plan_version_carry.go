package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/store"
)

// Carried is a plan as it would stand on another version of its catalog.
type Carried struct {
	// Dropped says what the plan asks for that the version no longer has.
	Dropped  []string
	Problems []string
	// Unchecked reports that time ran out before all of Problems were known.
	Unchecked bool
	// Refusal says why the plan cannot stand on the version at all.
	Refusal string

	document store.Document
}

func (c Carried) troubles() []string {
	if c.Refusal != "" {
		return []string{c.Refusal}
	}
	return slices.Concat(c.Dropped, c.Problems)
}

// carry rewrites a plan for another version, with each card in the term where it was, and checks it there.
func (a *App) carry(ctx context.Context, document store.Document, from, to *catalog.Catalog) Carried {
	c := carrier{from: from, to: to, Request: document.Request}
	c.keepTerms()
	c.keepRecord()
	c.dropPrograms()
	document.Entries, document.Proof = slices.Clone(document.Entries), nil
	for i, entry := range document.Entries {
		if course := c.gone(entry.Code); course != nil && !entry.Custom {
			document.Entries[i].Title, document.Entries[i].Credits = course.Title, cmp.Or(c.chosen(entry.Code), course.Credits.Min)
		}
	}
	c.dropCourses()
	document.Request = c.Request
	carried := Carried{Dropped: c.dropped, document: document}
	student, err := plan.NewDraftCase(to, document.Request, a.now())
	if err != nil {
		carried.Refusal = "The plan does not fit that version: " + err.Error() + "."
		return carried
	}
	carried.document.Request = student.Request
	timed, cancel := sched.Within(ctx, evaluationTime)
	defer cancel()
	evaluation, err := planner.Evaluate(timed, a.pool, student.Lay(document.Entries))
	carried.Unchecked = err != nil || len(evaluation.Unchecked) > 0
	for _, problem := range evaluation.Problems {
		carried.Problems = append(carried.Problems, problem.Message)
	}
	return carried
}

// carrier rewrites a request. It copies a list or a map before it changes it.
type carrier struct {
	plan.Request
	from, to *catalog.Catalog
	dropped  []string
}

func (c *carrier) drop(format string, args ...any) bool {
	c.dropped = append(c.dropped, fmt.Sprintf(format, args...))
	return true
}

func (c *carrier) lacks(code string) bool {
	_, listed := c.to.Lookup(code)
	return !listed
}

// gone is the course that the old version has and the new one lacks, or nil.
func (c *carrier) gone(code string) *catalog.Course {
	if id, ok := c.from.Lookup(code); ok && c.lacks(code) {
		return c.from.Course(id)
	}
	return nil
}

// chosen is the credits that the student chose for a course, or 0.
func (c *carrier) chosen(code string) credit.Amount {
	for other, amount := range c.Credits {
		if rule.Key(other) == rule.Key(code) {
			return amount
		}
	}
	return 0
}

// keepTerms makes the request mean the same terms, where the seasons or their names have changed.
func (c *carrier) keepTerms() {
	was, is := c.from.Settings, c.to.Settings
	rename := func(name string) string {
		if season, err := was.ParseSeason(name); err == nil {
			return is.SeasonName(season)
		}
		if term, err := was.ParseTerm(name); err == nil {
			return is.TermName(term)
		}
		return name
	}
	renameAll := func(names []string) (renamed []string) {
		for _, name := range names {
			renamed = append(renamed, rename(name))
		}
		return renamed
	}
	c.Start, c.Seasons, c.ExtraTerms = rename(c.Start), renameAll(c.Seasons), renameAll(c.ExtraTerms)
	if len(c.Seasons) == 0 && !slices.Equal(was.Seasons, is.Seasons) {
		for _, season := range was.Seasons {
			c.Seasons = append(c.Seasons, is.SeasonName(season))
		}
	}
	c.Pinned = maps.Clone(c.Pinned)
	for code, term := range c.Pinned {
		c.Pinned[code] = rename(term)
	}
	caps := c.TermCredits
	c.TermCredits = maps.Clone(caps)
	clear(c.TermCredits)
	for name, amount := range caps {
		c.TermCredits[rename(name)] = amount
	}
}

// keepRecord keeps a completed course at the credits that it was worth.
func (c *carrier) keepRecord() {
	c.Completed = slices.Clone(c.Completed)
	for i, completed := range c.Completed {
		code := cmp.Or(completed.CountsAs, completed.Code)
		was, known := c.from.Lookup(code)
		if !known || completed.Credits != nil || completed.Institution != "" && completed.CountsAs == "" {
			continue
		}
		if is, listed := c.to.Lookup(code); !listed || c.to.Course(is).Credits != c.from.Course(was).Credits {
			c.Completed[i].Credits = new(cmp.Or(c.chosen(code), c.from.Course(was).Credits.Min))
		}
	}
}

func (c *carrier) dropPrograms() {
	requirements := map[string]bool{}
	c.Programs = slices.DeleteFunc(slices.Clone(c.Programs), func(name string) bool {
		program, ok := c.to.Program(name)
		if !ok {
			return c.drop("The program %s is gone, so the plan is no longer checked against it.", name)
		}
		for _, r := range program.Requirements {
			requirements[strings.ToLower(r.Name)], requirements[strings.ToLower(program.Name+": "+r.Name)] = true, true
		}
		return false
	})
	c.WaivedRequirements = slices.DeleteFunc(slices.Clone(c.WaivedRequirements), func(name string) bool {
		return !requirements[strings.ToLower(strings.TrimSpace(name))] && c.drop("The waived requirement %s is gone.", name)
	})
}

func (c *carrier) dropCourses() {
	maps.DeleteFunc(c.Pinned, func(code, _ string) bool { return c.lacks(code) })
	c.Credits = maps.Clone(c.Credits)
	for _, code := range slices.Sorted(maps.Keys(c.Credits)) {
		if id, listed := c.to.Lookup(code); !listed {
			delete(c.Credits, code)
		} else if worth := c.to.Course(id).Credits; c.Credits[code] < worth.Min || c.Credits[code] > worth.Max {
			c.drop("%s can no longer be taken for %s.", code, c.Credits[code].Words())
			delete(c.Credits, code)
		}
	}
	c.Substitutions = maps.Clone(c.Substitutions)
	for _, asked := range slices.Sorted(maps.Keys(c.Substitutions)) {
		if given := c.Substitutions[asked]; c.lacks(given) && !c.completed(given) {
			c.drop("%s is gone, so it no longer stands in for %s.", given, asked)
			delete(c.Substitutions, asked)
		}
	}
	goal, _ := rule.Parse(c.Goal) // one that does not parse is a course's bare code
	if course := c.gone(c.Goal); course != nil {
		goal = rule.Course(course.Code)
	}
	before := len(c.dropped)
	goal = goal.Map(func(leaf rule.Rule) *rule.Rule {
		if leaf.Kind == rule.KindCourse && c.gone(leaf.Code) != nil && !c.completed(leaf.Code) {
			c.drop("%s is gone, so it is taken out of the plan's goal.", leaf.Code)
			return nil
		}
		return &leaf
	})
	if len(c.dropped) > before {
		c.Goal = goal.String()
	}
}

func (c *carrier) completed(code string) bool {
	return slices.ContainsFunc(c.Completed, func(done plan.Completed) bool { return rule.Key(cmp.Or(done.CountsAs, done.Code)) == rule.Key(code) })
}
