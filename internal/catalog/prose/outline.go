package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// section is a block, and the track that it belongs to.
type section struct {
	Block
	track  string
	tracks int // how many tracks the page asks for
}

// outline gathers lines into sections.
type outline struct {
	*Reader
	lines    []line
	sections []section
	total    *line // the largest; the others are subtotals

	heading, track string
	tracks         int
	trackHeadings  []string // the headings seen inside tracks

	lead     *line // the heading or instruction of the open list
	items    []*rule.Rule
	grade    string    // that each of them needs
	notes    []section // the sentences that stood in or after it
	limits   []limit
	doubts   []string
	wording  []string
	last     *line // the last line that was not blank
	orNext   bool
	grouped  bool // its rows form groups, which are alternatives
	groups   int  // how many of the items are whole groups
	hasParts bool // its heading only sums up the headings after it
}

func (o *outline) add(i int) {
	l := &o.lines[i]
	inRow := o.last != nil && o.last.kind == courseLine
	switch {
	case l.kind == blankLine && len(l.limits) == 0:
		if o.orNext = o.orNext || l.orNext; l.orNext && len(o.items) > 1 && (o.lead == nil || o.lead.rule == nil) {
			o.doubts = append(o.doubts, `An "or" on a line of its own was read as joining only the rows next to it.`)
		}
		return
	case inRow && isCredits(l):
		return // the row's credits, on a line of their own
	case inRow && o.last.bare && l.kind != courseLine && o.isTitle(l, i):
		o.last.bare = false
		return
	case l.kind == courseLine:
		o.addCourses(l)
	case l.kind == groupLine:
		o.endGroup()
		o.grouped = true
	case l.kind == totalLine:
		if o.total == nil || l.rule.Credits > o.total.rule.Credits {
			o.total = l
		}
		o.close()
		return
	case l.kind == headingLine:
		o.hasParts = o.lead != nil && saysAny(o.lead.text, "requirement", "major", "minor", "program", "degree")
		o.close()
		o.enter(l, i)
	case l.kind == instructionLine && l.rule != nil && namesTrack(l.text) && !saysAny(l.text, "course", "elective", "credit"):
		o.close()
		o.tracks, o.track = l.rule.Count, ""
		return
	case l.kind == instructionLine && inRow && o.lead != nil && o.lead.rule != nil && l.rule != nil && l.rule.Count == 1 && !l.rule.Pool.Everything() && !saysAny(l.text, "choose", "select", "take"):
		o.items = append(o.items, l.rule) // "Any 400-level CS course", as a row of the list
	case l.kind == instructionLine:
		if len(o.items) > 0 || o.lead != nil && o.lead.kind == instructionLine {
			o.close()
		}
		if l.rule != nil || o.lead == nil || saysAny(l.text, "all", "each") {
			o.lead = l
		}
		o.grade = cmp.Or(l.grade, o.grade)
	case l.kind == sentenceLine:
		o.addSentence(l)
		return
	}
	if l.proviso != "" {
		o.notes = append(o.notes, section{note(o.heading, l.proviso, l.text), o.track, o.tracks})
	}
	o.last, o.orNext = l, l.orNext
	o.limits, o.doubts, o.wording = append(o.limits, l.limits...), append(o.doubts, l.doubts...), append(o.wording, l.text)
}

// note keeps words that were not understood as a block to check by hand.
func note(heading, words, wording string) Block {
	requirement := catalog.Requirement{
		Name: cmp.Or(heading, "Requirements") + ", note", Rule: rule.Condition(strings.TrimSuffix(words, ".")), Overlap: true, Wording: wording,
	}
	return Block{requirement, []string{fmt.Sprintf(notUnderstood, quote(words))}}
}

// isTitle reports whether the line after a lone code is its title, and no heading.
func (o *outline) isTitle(l *line, i int) bool {
	if row := o.find(o.last.text); row != nil && rule.Key(row.title) == rule.Key(l.text) {
		return true
	}
	return l.rule == nil && o.lines[i-1].text != "" && i+1 < len(o.lines) && isCredits(&o.lines[i+1])
}

// isCredits reports whether a line is just "4" or "4 credits".
func isCredits(l *line) bool {
	return countDigits(l.text) > 0 && (l.kind == blankLine || l.rule != nil && isTotal(l.rule) && len(strings.Fields(l.text)) <= 3)
}

// endGroup makes one item of the rows since the last group.
func (o *outline) endGroup() {
	if len(o.items) > o.groups {
		o.items = append(o.items[:o.groups], rule.All(o.items[o.groups:]...))
		o.groups++
	}
}

func (o *outline) addCourses(l *line) {
	for leaf := range l.rule.Leaves() {
		if leaf.Kind == rule.KindCourse {
			leaf.MinGrade = cmp.Or(leaf.MinGrade, o.grade)
		}
	}
	last := len(o.items) - 1
	if last < o.groups {
		last = -1
	}
	switch {
	case l.rule == nil:
	case last >= 0 && (l.link&or != 0 || o.orNext):
		o.items[last] = rule.Any(o.items[last], l.rule)
	case last >= 0 && l.link&and != 0 && o.items[last].IsAny():
		ways := slices.Clone(o.items[last].Parts)
		ways[len(ways)-1] = rule.All(ways[len(ways)-1], l.rule)
		o.items[last] = rule.Any(ways...)
	case last >= 0 && l.link&and != 0:
		o.items[last] = rule.All(o.items[last], l.rule)
	default:
		o.items = append(o.items, l.rule)
	}
}

// enter starts a heading. One under the last track ends it, unless earlier tracks had the same heading.
func (o *outline) enter(l *line, i int) {
	isTrack := func(l line) bool {
		return l.kind == headingLine && namesTrack(l.name) && !saysAny(l.name, "elective", "core") && (l.rule == nil || l.rule.Kind == rule.KindCredits)
	}
	switch {
	case isTrack(*l):
		o.track = l.name
	case o.track != "" && slices.ContainsFunc(o.lines[i:], isTrack):
		o.trackHeadings = append(o.trackHeadings, l.name)
	case !slices.Contains(o.trackHeadings, l.name) && !namesTrack(l.name):
		o.track = ""
	}
	o.heading, o.lead = l.name, l
	if namesTrack(l.name) && !isTrack(*l) && l.rule != nil && !saysAny(l.text, "course", "elective", "core") {
		o.tracks, o.lead = l.rule.Count, nil // "Tracks (choose one)"
	}
}

// addSentence gives a sentence a block of its own: a rule where all of it is understood, else a condition.
func (o *outline) addSentence(l *line) {
	block, err := o.ReadRequirement(l.text)
	if err == nil && block.Rule == nil && len(block.Doubts) == 0 {
		return
	}
	block.Name = cmp.Or(o.heading, "Requirements")
	if err != nil || !checkable(block.Rule) || anyLeaf(block.Rule, func(leaf *rule.Rule) bool { return leaf.Kind == rule.KindCondition && len(block.Doubts) > 0 }) {
		block = note(o.heading, l.text, l.text)
	} else if o.lead != nil && o.lead.kind == headingLine && len(o.items) == 0 {
		o.lead = nil // the heading's credits were this sentence's
	}
	block.Wording = l.text
	if o.notes = append(o.notes, section{block, o.track, o.tracks}); len(o.items) == 0 && (o.lead == nil || o.lead.kind == headingLine) {
		o.sections, o.notes = append(o.sections, o.notes...), nil
	}
}

// close ends the open list.
func (o *outline) close() {
	p := passage{Reader: o.Reader, reading: Reading{Doubts: o.doubts}}
	if asked := p.limited(o.listed(&p), o.limits); asked != nil {
		requirement := catalog.Requirement{Name: cmp.Or(o.heading, "Requirements"), Rule: asked, Wording: strings.Join(o.wording, "\n")}
		o.sections = append(o.sections, section{Block{requirement, p.reading.Doubts}, o.track, o.tracks})
	}
	o.sections, o.notes = append(o.sections, o.notes...), nil
	o.lead, o.items, o.limits, o.doubts, o.wording, o.last = nil, nil, nil, nil, nil, nil
	o.hasParts, o.grouped, o.groups, o.grade = false, false, 0, ""
}

// listed is the rule of the open list.
func (o *outline) listed(p *passage) *rule.Rule {
	if o.grouped {
		o.endGroup()
		if o.lead == nil || o.lead.rule == nil || o.lead.rule.Count == 0 {
			return rule.Any(o.items...)
		}
	}
	elective := saysAny(o.heading, "elective")
	if o.lead == nil || o.lead.rule == nil {
		if elective && len(o.items) > 1 && (o.lead == nil || o.lead.kind == headingLine) {
			p.doubt("%s does not say how many to take; all were read as needed.", quote(o.heading))
		}
		return rule.All(o.items...)
	}
	amount := *o.lead.rule
	sized := o.lead.kind == headingLine && amount.Kind == rule.KindCredits && !elective && !saysAny(o.lead.text, "choose", "select", "from")
	least, most, known := o.worth(rule.All(o.items...))
	known = known && amount.Kind == rule.KindCredits
	switch {
	case known && most < amount.Credits && !sized:
		p.doubt("The courses under %s are worth only %s; all were read as needed.", quote(o.lead.text), most.Words())
		return rule.All(o.items...)
	case len(o.items) > 0 && sized:
		if known && least > amount.Credits {
			p.doubt("The courses under %s are worth %s, so some may be a choice; all were read as needed.", quote(o.lead.text), least.Words())
		}
		return rule.All(o.items...)
	case len(o.items) > 0:
		p.text = o.lead.text
		list := make([]operand, len(o.items))
		for i, item := range o.items {
			list[i] = operand{rule: item, end: len(p.text)}
		}
		return p.chosen(&amount, list)
	case !amount.Pool.Everything() || saysAny(o.heading+" "+o.lead.text, "free", "unrestricted"):
		return &amount
	case sized && o.hasParts:
		return nil
	}
	p.doubt("%s lists no courses, so it is kept as a condition.", quote(o.lead.text))
	return rule.Condition(o.lead.text)
}

// worth is the credits of the cheapest way to meet a list, and of all its courses, where the catalog gives them all.
func (o *outline) worth(list *rule.Rule) (least, most credit.Amount, known bool) {
	if list == nil || list.Kind != rule.KindGroup {
		if list == nil || o.find(list.Code) == nil {
			return 0, 0, false
		}
		each := o.find(list.Code).credits
		return each, each, each > 0
	}
	for i, part := range list.Parts {
		low, high, ok := o.worth(part)
		switch most += high; {
		case !ok:
			return 0, 0, false
		case list.IsAll() || i == 0:
			least += low
		default:
			least = min(least, low)
		}
	}
	return least, most, true
}
