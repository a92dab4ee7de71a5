package prose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// amount is the parts of a phrase such as "six units of lower division history".
type amount struct {
	number   string
	measure  role // unit or courseWord
	subjects []string
	levels   []string
}

// quantity reads a number of credits or courses and the pool that they come from.
// One that a list of courses follows becomes a choice from that list.
func (p *passage) quantity(ts tokens, i int) tokens {
	if !ts.at(i, number|article|level|subject) {
		return ts
	}
	a, next := amount{number: "1"}, i
	if ts[i].has(number) {
		a.number = ts[i].value
	}
	if ts[i].has(number | article) {
		next++
	}
	end := p.gather(&a, ts, next)
	pooled := len(a.subjects)+len(a.levels) > 0
	complete := len(a.subjects) > 0 && len(a.levels) > 0
	switch {
	case a.measure == 0 && !complete, !ts[i].has(number) && (a.measure == unit || !pooled), ts[i].has(level|subject) && !complete:
		return ts
	case !ts[i].has(number) && i > 0 && ts[i-1].value == "all":
		return ts
	case a.measure == 0 && ts[i:end].has(topic) && !ts[i].has(article):
		return ts // "upper division CSE" is a kind of student
	case ts[end:min(ts.skip(end, filler)+1, len(ts))].says("high school", "secondary school"):
		return ts
	case len(a.levels) > 0 && (p.dotted || p.byName):
		return ts
	}
	leaf := &rule.Rule{Kind: rule.KindCourses, Pool: rule.Pool{From: a.patterns()}}
	var err error
	if a.measure == unit {
		leaf.Kind = rule.KindCredits
		leaf.Credits, err = credit.Parse(a.number)
	} else {
		leaf.Count, err = strconv.Atoi(a.number)
	}
	if err != nil || leaf.Count > 99 || leaf.Count == 0 && leaf.Credits == 0 || pooled && leaf.Pool.From == nil {
		return ts
	}
	list := ts.skip(end, filler)
	if ts[end:list].has(preposition|colon) && !ts[end:list].has(with) && ts.checkableAt(list) {
		leaf.Pool.From = nil
		return ts.fuse(i, list, token{is: choose, rule: leaf})
	}
	return ts.fuse(i, exceptions(leaf, ts, end), token{is: quantity, rule: leaf})
}

// gather reads the words after the number, and returns where the last that mattered ends.
func (p *passage) gather(a *amount, ts tokens, from int) (end int) {
	end = from
	for i := from; i < len(ts); i++ {
		switch t := &ts[i]; {
		case t.has(number) && i == from && ts.at(i+1, unit) && ts[i:ts.until(i, separator|stop)].has(courseWord):
			i++ // the size of each course, in "two 3-credit courses"
			continue
		case t.has(unit | courseWord):
			a.measure = cmp.Or(a.measure, t.is&(unit|courseWord))
		case t.has(subject):
			a.subjects = append(a.subjects, t.value)
		case t.has(level):
			a.levels = append(a.levels, p.levels(t.value)...)
			if ts[end:i].says("above") {
				a.levels = higherLevels(a.levels)[1:]
			}
		case t.has(orAbove):
			a.levels = higherLevels(a.levels)
		case t.has(levelWord) && len(a.levels) > 0:
		case t.has(bracket) && t.inner.at(0, subject) && t.inner.only(subject|or|comma):
			p.gather(a, t.inner, 0)
		case t.has(or|slash|comma|and) && i == end && ts.continuesPool(i):
			continue
		case t.has(filler) && !t.has(with|label|must|may|opener) && (!t.has(article) || t.value == "any"):
			continue
		default:
			return end
		}
		end = i + 1
	}
	return end
}

// continuesPool reports whether a joiner stands between two subjects, or between two levels.
func (ts tokens) continuesPool(i int) bool {
	next := ts.skip(i, or|slash|comma|and)
	if ts.at(i-1, subject) && ts.at(next, subject) {
		return next+1 == len(ts) || ts.at(next+1, separator|stop|courseWord|level|unit|filler|including|bracket)
	}
	return ts.at(i-1, level|levelWord) && ts.at(next, level)
}

// levels gives the patterns of course numbers that a level stands for.
func (p *passage) levels(name string) []string {
	lower, upper := strings.HasPrefix(name, "lower"), strings.HasPrefix(name, "upper")
	rest := strings.Repeat("x", max(p.width, 3)-1)
	switch {
	case lower && p.lowNumbers:
		return []string{"1..99"}
	case upper && p.lowNumbers:
		return []string{"1xx"}
	case lower:
		return []string{"1" + rest, "2" + rest}
	case upper:
		return []string{"3" + rest, "4" + rest}
	}
	return []string{name}
}

func higherLevels(levels []string) []string {
	if len(levels) == 0 {
		return nil
	}
	top := levels[len(levels)-1]
	for digit := top[0] + 1; digit <= '9' && strings.Trim(top[1:], "x") == ""; digit++ {
		levels = append(levels, string(digit)+top[1:])
	}
	return levels
}

func (a *amount) patterns() []string {
	var patterns []string
	for _, lead := range a.subjects {
		if strings.ContainsAny(lead, "(),\"`") || rule.QuoteCode(lead+"1") != lead+"1" {
			return nil
		}
		if len(a.levels) == 0 && strings.HasSuffix(lead, ".") {
			patterns = append(patterns, lead+"*")
		} else if len(a.levels) == 0 {
			patterns = append(patterns, strings.ToUpper(strings.TrimRight(lead, " -_"))+" *")
		}
		for _, serial := range a.levels {
			patterns = append(patterns, strings.ToUpper(lead)+serial)
		}
	}
	for _, serial := range a.levels {
		if len(a.subjects) == 0 && strings.Contains(serial, "..") {
			return nil
		} else if len(a.subjects) == 0 {
			patterns = append(patterns, "*"+serial)
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// exceptions reads "excluding A and B" after a pool, in brackets or not, and returns where it ends.
func exceptions(leaf *rule.Rule, ts tokens, from int) int {
	at := ts.skip(from, comma)
	list, end := tokens(nil), from
	switch {
	case ts.at(at, bracket) && ts[at].inner.at(0, except) && ts[at].inner[1:].only(course|quantity|separator|filler):
		list, end = ts[at].inner, at+1
	case ts.at(at, except) && ts.at(at+1, course):
		end = ts.skipBack(ts.skip(at+1, course|comma|and|or|slash), separator)
		list = ts[at:end]
	}
	leaf.Pool.Except = patternsOf(list.leaves())
	return end
}

// patternsOf lists courses and pools as the entries of one pool.
func patternsOf(leaves []*rule.Rule) []string {
	var patterns []string
	for _, leaf := range leaves {
		if leaf.Kind == rule.KindCourse {
			patterns = append(patterns, rule.QuoteCode(leaf.Code))
		}
		patterns = append(patterns, leaf.Pool.From...)
	}
	return patterns
}
