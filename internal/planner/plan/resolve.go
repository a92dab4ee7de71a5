package plan

import (
	"cmp"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// tier ranks the branches of a choice. A choice keeps only as many tiers as it needs.
type tier uint8

const (
	checked tier = iota
	partlyChecked
	unchecked
	denied
)

type resolved struct {
	tier tier
	need *Need
}

// setting is where a rule stands.
type setting struct {
	timing      Timing
	requirement bool    // waivers do not count, and "at most" does
	taker       *Option // whose requisite it is
	inMeaning   bool    // conditions are not looked up again, so a meaning cannot lead to itself
}

var (
	inRequisite   = setting{}
	inRequirement = setting{requirement: true}
)

func (c *Case) resolve(r *rule.Rule, in setting) resolved {
	if r == nil {
		return resolved{}
	}
	if r.Concurrent {
		in.timing = max(in.timing, ByThen)
	}
	switch r.Kind {
	case rule.KindGroup:
		return c.resolveGroup(r, in)
	case rule.KindCondition:
		return c.resolveUnchecked(r, r.Text, in)
	case rule.KindCourse:
		return c.resolveCourse(r, c.identity(r.Code), in)
	default:
		return c.resolveCount(r, in)
	}
}

func (c *Case) resolveUnchecked(r *rule.Rule, text string, in setting) resolved {
	if len(c.conditions) > 0 || len(c.Catalog.Settings.Meanings) > 0 {
		key := catalog.ConditionKey(text)
		if granted, answered := c.conditions[key]; granted {
			return resolved{}
		} else if answered {
			return resolved{denied, &Need{Rule: r, Amount: 1}}
		}
		if meaning := c.Catalog.Settings.Meanings[key]; meaning != nil && !in.inMeaning {
			in.inMeaning = true
			return c.resolve(meaning, in)
		}
	}
	return resolved{unchecked, &Need{Rule: r, Assumes: []string{text}}}
}

func (c *Case) resolveGroup(r *rule.Rule, in setting) resolved {
	parts := make([]resolved, len(r.Parts))
	var tally [denied + 1]int
	for i, part := range r.Parts {
		parts[i] = c.resolve(part, in)
		tally[parts[i].tier]++
	}
	worst, kept := checked, tally[checked]
	for kept < r.Count {
		worst++
		kept += tally[worst]
	}
	group := &Need{Rule: r, Amount: int64(r.Count), Parts: make([]*Need, 0, kept)}
	// Unchecked parts fill only the places that nothing better can.
	toAssume := r.Count - tally[checked] - tally[partlyChecked]
	for _, part := range parts {
		switch {
		case part.tier > worst:
		case part.need == nil:
			group.Amount--
		case part.tier != unchecked:
			group.Parts = append(group.Parts, part.need)
		case toAssume > 0:
			toAssume--
			group.Amount--
			group.Assumes = append(group.Assumes, part.need.Assumes...)
		}
	}
	switch {
	case worst == denied:
		return resolved{denied, group}
	case worst == checked && group.Amount <= 0:
		return resolved{}
	case worst == checked:
		return resolved{checked, group}
	case tally[checked]+tally[partlyChecked] == 0:
		return resolved{unchecked, group}
	}
	return resolved{partlyChecked, group}
}

func (c *Case) resolveCourse(r *rule.Rule, asked courseIdentity, in setting) resolved {
	leaf := &struct {
		Need
		pool Pool
	}{Need: Need{Rule: r, Amount: 1, Timing: in.timing}}
	leaf.Pool = &leaf.pool
	known := false
	for _, course := range append([]courseIdentity{asked}, c.substitutes[asked]...) {
		if c.waived[course] && !in.requirement {
			return resolved{}
		}
		known = known || course.firstTwin != catalog.None || c.recordOf[course] != nil
		if course.firstTwin != catalog.None {
			leaf.pool.Courses = union(leaf.pool.Courses, c.Catalog.Twins(course.firstTwin))
		}
		for _, index := range c.recordOf[course] {
			if reaches, _ := c.Catalog.Settings.Grades.Reaches(c.Record[index].Grade, r.MinGrade); reaches {
				leaf.pool.Records = union(leaf.pool.Records, []int{index})
			}
		}
	}
	if !known {
		return c.resolveUnchecked(r, r.Code, in)
	}
	leaf.Earned = int64(len(leaf.pool.Records))
	return resolved{checked, &leaf.Need}
}

// union merges two ordered lists, and may return one of them.
func union[T cmp.Ordered](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func (c *Case) resolveCount(r *rule.Rule, in setting) resolved {
	if r.AtMost && !in.requirement {
		return resolved{}
	}
	leaf := &Need{Rule: r, Amount: int64(r.Credits), Pool: c.pool(r.Pool), Timing: in.timing}
	if r.Kind == rule.KindCourses {
		leaf.Amount = int64(r.Count)
		// In its own term a course is among those counted, and must not stand in for another.
		if in.timing == ByThen && in.taker != nil && leaf.Pool.Has(in.taker.Course) {
			leaf.Amount += leaf.Weight(0, in.taker.Retake)
		}
	}
	for _, index := range leaf.Pool.Records {
		leaf.Earned += leaf.Weight(c.Record[index].Credits, false)
	}
	return resolved{checked, leaf}
}

func (c *Case) pool(source rule.Pool) *Pool {
	text := strings.Join(source.From, "\x00") + "\x01" + strings.Join(source.Except, "\x00")
	cached, ok := c.pools.Load(text)
	if !ok {
		cached, _ = c.pools.LoadOrStore(text, c.newPool(source))
	}
	return cached.(*Pool)
}

func (c *Case) newPool(source rule.Pool) *Pool {
	pool := &Pool{Everything: source.Everything()}
	if !pool.Everything {
		pool.Courses = c.Catalog.Members(source)
	}
	holds := func(course courseIdentity) bool {
		if course.firstTwin == catalog.None {
			return source.Matches(course.unknownKey, nil)
		}
		return pool.Has(course.firstTwin)
	}
	var standIns []courseIdentity
	for _, code := range c.substituted {
		if asked := c.identity(code); !pool.Everything && holds(asked) {
			standIns = append(standIns, c.substitutes[asked]...)
		}
	}
	for _, course := range standIns {
		if course.firstTwin != catalog.None {
			pool.Courses = union(pool.Courses, c.Catalog.Twins(course.firstTwin))
		}
	}
	for index, earned := range c.Record {
		course := c.identity(earned.Code)
		if pool.Everything || !earned.Outside && (holds(course) || slices.Contains(standIns, course)) {
			pool.Records = append(pool.Records, index)
		}
	}
	return pool
}
