package prose

import (
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// Block is a requirement of a program, with what was unsure in its text.
type Block struct {
	catalog.Requirement
	Doubts []string
}

// ReadRequirement reads the rule cell of a programs file, or a goal. It sets Rule and Wording.
func (r *Reader) ReadRequirement(text string) (Block, error) {
	text = strings.TrimSpace(text)
	if err := pastLimit(text); err != nil {
		return Block{}, err
	}
	if parsed := r.canonicalRule(text); parsed != nil || text == "" {
		return Block{Requirement: catalog.Requirement{Rule: parsed}}, nil
	}
	p := r.begin("", text)
	defer p.release()
	p.degree = true
	ts, limits := p.limits(p.nest(p.lex()))
	p.sentences(ts, prerequisite)
	reading, err := p.finish()
	if err != nil {
		return Block{}, err
	}
	asked := rule.All(reading.Prerequisites, reading.Corequisites)
	if len(reading.Antirequisites)+len(reading.NotAfter)+len(reading.SameAs)+len(reading.StrictCorequisites) > 0 {
		asked = rule.All(asked, rule.Condition(p.text))
		p.doubt("Part of %s is no demand on a program, so it is kept as a condition.", quote(p.text))
	}
	asked = p.limited(asked, limits)
	return Block{catalog.Requirement{Rule: asked, Wording: p.text}, p.reading.Doubts}, pastLimit(asked.String())
}

// limit bounds what a requirement counts from a pool: "at most one outside CSE", "at least two at level 4".
type limit struct {
	amount  rule.Rule
	atLeast bool
	words   string
}

// limits takes the limits out of a requirement's tokens.
func (p *passage) limits(ts tokens) (tokens, []limit) {
	var found []limit
	for i := 0; i < len(ts); i++ {
		atLeast := ts[i].value == "at least" && (p.onPage || ts[:i].has(choose|quantity|number)) &&
			(ts[i:ts.until(i, stop|colon)].has(must) || ts[ts.since(i, choose|quantity|number):i].has(including|with) || ts[max(i-3, 0):min(i+5, len(ts))].says("which"))
		if !ts[i].has(atMost) && ts[i].value != "only" && !atLeast {
			continue
		}
		amount, end := p.boundedPool(ts, i+1)
		if amount == nil {
			continue
		}
		from := ts.skipBack(i, (filler|including)&^(colon|choose))
		found = append(found, limit{*amount, atLeast, p.source(ts[i:end])})
		for end < len(ts) && !ts.at(end, separator|stop|colon|course|quantity|choose) {
			end++ // "may count toward the major"
		}
		from = ts.skipBack(from, separator)
		ts, i = slices.Delete(ts, from, end), from-1
	}
	for i := range ts {
		if ts[i].has(bracket) {
			var inner []limit
			ts[i].inner, inner = p.limits(ts[i].inner)
			if found = append(found, inner...); len(ts[i].inner) == 0 {
				ts[i].is = filler
			}
		}
	}
	return ts, found
}

// boundedPool reads the number and the pool after "at most". It gives nil unless both are there.
func (p *passage) boundedPool(ts tokens, at int) (leaf *rule.Rule, end int) {
	leaf = &rule.Rule{Kind: rule.KindCourses}
	switch {
	case ts.at(at, quantity|choose) && ts[at].rule != nil:
		*leaf = *ts[at].rule
	case ts.at(at, number):
		leaf.Count, _ = strconv.Atoi(ts[at].value) // a fraction stays zero
	}
	if end = at + 1; leaf.Count == 0 && leaf.Credits == 0 || leaf.Count > 99 {
		return nil, at
	} else if len(leaf.Pool.From) > 0 {
		return leaf, end
	}
	end = ts.skip(end, filler&^colon)
	pool := &leaf.Pool.From
	if ts.at(end, except) {
		pool, end = &leaf.Pool.Except, ts.skip(end+1, filler)
	}
	var a amount
	if ts.checkableAt(end) {
		last := ts.skipBack(ts.skip(end, course|quantity|bracket|comma|and|or|slash), separator)
		*pool, end = patternsOf(ts[end:last].leaves()), last
	} else {
		end = p.gather(&a, ts, end)
		*pool = a.patterns()
	}
	if len(*pool) == 0 {
		return nil, at
	}
	return leaf, end
}

// limited adds limits to a rule. "At least two from X" is a limit on the rest of the rule's own count.
func (p *passage) limited(asked *rule.Rule, limits []limit) *rule.Rule {
	parts := []*rule.Rule{asked}
	for _, bound := range limits {
		leaf := bound.amount
		leaf.AtMost = true
		if bound.atLeast && !leaveRoom(&leaf, asked) || asked == nil {
			p.doubt(notUnderstood, quote(bound.words))
			parts = append(parts, rule.Condition(bound.words))
		} else {
			parts = append(parts, &leaf)
		}
	}
	return rule.All(parts...)
}

// leaveRoom turns a least amount from a pool into the most that may come from outside it.
func leaveRoom(leaf, asked *rule.Rule) bool {
	if asked == nil || len(leaf.Pool.From) > 0 && len(leaf.Pool.Except) > 0 {
		return false
	}
	leaf.Pool.From, leaf.Pool.Except = leaf.Pool.Except, leaf.Pool.From
	if leaf.Kind == rule.KindCredits {
		leaf.Credits = asked.Credits - leaf.Credits
		return asked.Kind == rule.KindCredits && leaf.Credits >= 0
	}
	leaf.Count = asked.Count - leaf.Count
	return leaf.Count >= 0 && !asked.IsAll()
}
