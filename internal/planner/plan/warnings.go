package plan

import (
	"fmt"

	"termwise/internal/catalog"
)

// Warnings names what the request mentions to little or no effect, which is often a slip of the hand.
func (c *Case) Warnings() []string {
	warnings := []string{}
	check := func(codes []string, effect string) {
		for _, code := range codes {
			if _, ok := c.Catalog.Lookup(code); !ok {
				warnings = append(warnings, fmt.Sprintf("The catalog has no course %s, so %s.", code, effect))
			}
		}
	}
	for _, earned := range c.Record {
		if earned.Course == catalog.None && !earned.Outside && earned.Credits == 0 {
			check([]string{earned.Code}, "completing it earns no credit and meets only rules that name it")
		}
	}
	check(c.Request.Waived, "waiving it meets only rules that name it")
	check(c.Request.Excused, "being excused from its requisites changes nothing")
	check(c.Request.Avoid, "avoiding it changes nothing")
	return warnings
}

// Warnings adds, to those about the request, each grade that passes only because it is on another scale than its rule's.
func (l *Layout) Warnings() []string {
	c := l.Case
	warnings := c.Warnings()
	if len(c.Record) == 0 {
		return warnings
	}
	check := func(need *Need, asker string) {
		for leaf := range need.Leaves() {
			for _, index := range leaf.Pool.Records {
				earned := &c.Record[index]
				if _, sameScale := c.Catalog.Settings.Grades.Reaches(earned.Grade, leaf.Rule.MinGrade); !sameScale {
					warnings = append(warnings, fmt.Sprintf("%s needs at least %s in %s. Your %s is on another scale, and was taken as enough.",
						asker, leaf.Rule.MinGrade, earned.Code, earned.Grade))
				}
			}
		}
	}
	for _, i := range l.byTerm {
		if t := &l.Takings[i]; t.Option != nil {
			check(t.Option.Need, t.Code)
		}
	}
	check(c.Goal, "Your goal")
	for r := range c.Requirements {
		check(c.Requirements[r].Need, c.Requirements[r].Title())
	}
	return Distinct(warnings)
}
