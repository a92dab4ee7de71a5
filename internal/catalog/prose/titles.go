package prose

import (
	"slices"
	"strings"
	"unicode"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// title passes over the title that follows a code: the catalog's own, or a run of capitalised words.
func (l *lexer) title(at int, code string) int {
	from := at
	for l.says(from, "-", "–", "—", ":", "titled") {
		from++
	}
	if row := l.find(code); row != nil && quoteMarks[l.atom(from).text] != "" {
		if end := l.spells(from+1, row.title); end > from+1 && l.says(end, quoteMarks[l.atom(from).text]) {
			return end + 1
		}
	}
	if l.atom(from).shape != letters {
		return at
	}
	end := from
	if row := l.find(code); row != nil {
		end = l.spells(from, row.title)
	}
	spelt := end
	for next := end; next < len(l.atoms) && !l.byName; next++ {
		a := &l.atoms[next]
		if next == spelt && spelt > from && l.says(next, "and", "&", "with") {
			break // the title is whole, so something else is joined to it
		}
		roles := rolesAt(l.atoms, next)
		if next > from && (l.says(next, "of", "to", "in", "for", "the", "&") || a.text == "and" || a.text == "with") || a.hyphened && end == next {
			continue
		}
		part := next == end && next > from && (a.shape == digits && len(a.text) == 1 && !l.counts(next, next+1) || a.glued && l.atom(next-1).shape == digits && a.shape == letters)
		if !part && (!isCapitalised(a.text) || roles&(separator|label|consent|concurrent|negation|opener|must|may|with|equivalent|standing|restricted|enrol) != 0 ||
			next == from && roles != 0 && (roles&topic == 0 || !isCapitalised(l.atom(next+1).text)) || l.startsPhrase(next)) {
			break
		}
		end = next + 1
	}
	if end > spelt {
		endsAsDemand := rolesAt(l.atoms, end-1)&topic != 0 || l.says(end-1, "only") || l.says(end, "required", "only") && rolesAt(l.atoms, from)&topic != 0
		if spelt > from && endsAsDemand || spelt == from && !l.passOver(code, l.span(from, end), endsAsDemand) {
			end = spelt
		}
	}
	if end == from {
		return at
	}
	l.out[len(l.out)-1].end = l.atoms[end-1].end
	return end
}

// startsPhrase reports whether a course or a grade starts here, or a condition in capitals.
func (l *lexer) startsPhrase(at int) bool {
	ahead := *l
	ahead.out = slices.Clip(l.out[len(l.out)-1:])
	found, length := lookUp(l.atoms[at:])
	return ahead.itemMark(at) > at || l.says(at, "Complete", "Completed", "Earned", "Note", "Notes", "GPA", "WAM", "CGPA", "Instructor", "Department", "Students") || ahead.grade(at) > at || ahead.course(at, found, length) > at
}

// spells is where the title ends if the text spells it out from here, and here if it does not.
func (l *lexer) spells(at int, title string) int {
	rest := appendKey(make([]byte, 0, 64), title)
	for next := at; next < len(l.atoms) && len(rest) > 0; next++ {
		word := appendKey(make([]byte, 0, 32), l.atoms[next].text)
		if len(word) > len(rest) || string(rest[:len(word)]) != string(word) {
			break
		}
		if rest = rest[len(word):]; len(rest) == 0 {
			return next + 1
		}
	}
	return at
}

// passOver reports whether capitalised words beside a course can be left out as its title.
// Words that end as a demand does cannot, and words unlike the catalog's title are doubted.
func (p *passage) passOver(code, words string, endsAsDemand bool) bool {
	row := p.find(code)
	switch {
	case p.resemblesTitle(code, words):
	case endsAsDemand:
		return false
	case row != nil && row.title != "":
		p.doubt("%s was read as another title of %s, which asks for nothing more.", quote(words), row.code)
	}
	return true
}

func (r *Reader) resemblesTitle(code, words string) bool {
	row := r.find(code)
	return row != nil && resembles(words, row.title)
}

// resembles reports whether two titles have a word that begins alike.
func resembles(a, b string) bool {
	const stem = 3
	stems := func(title string) []string {
		words := strings.FieldsFunc(strings.ToLower(title), func(c rune) bool { return !unicode.IsLetter(c) })
		words = slices.DeleteFunc(words, func(word string) bool { return len(word) < stem || word == "and" || word == "the" || word == "for" })
		for i := range words {
			words[i] = words[i][:stem]
		}
		return words
	}
	others := stems(b)
	return slices.ContainsFunc(stems(a), func(word string) bool { return slices.Contains(others, word) })
}

// isTitle reports whether the words are capitalised, hold nothing that could be a demand, and can be the course's title.
func (p *passage) isTitle(words tokens, of *rule.Rule) bool {
	return !words.holds(course|quantity|consent|negation|standing|timing|grade|enrol) && !slices.ContainsFunc(words, func(t token) bool {
		return !t.has(filler|separator) && !isCapitalised(p.text[t.start:t.end]) && (!t.has(number) || len(t.value) > 1)
	}) && !words.has(topic) && p.passOver(of.Code, p.source(words), false)
}

// remark reads a bracket after a course. One that demands something is a condition. Any other is passed over,
// with a doubt unless it is a title, a size or an old code.
func (p *passage) remark(t *token, on *rule.Rule) *rule.Rule {
	inner := t.inner.trim(filler | stop)
	switch {
	case len(inner) == 0 || inner.at(0, formerly) || inner.has(advice) || len(inner) == 1 && p.isSize(&inner[0], on):
	case !inner.holds(course|quantity|negation) && !t.inner.says("for", "if", "prereq") && (t.inner.has(must|restricted) || t.inner.says("only", "students only")):
		return p.condition(t.inner)
	case !p.isTitle(inner, on):
		p.doubt("%s was read as a remark that asks for nothing.", quote(p.text[t.start:t.end]))
	}
	return nil
}

// isSize reports whether a token gives the course's credits. A "2.0" that the catalog contradicts may be a grade.
func (p *passage) isSize(t *token, of *rule.Rule) bool {
	if row := p.find(of.Code); row != nil && of.MinGrade == "" && t.has(number) && strings.Contains(t.value, ".") {
		size, err := credit.Parse(t.value)
		return err == nil && size == row.credits
	}
	return t.has(number) || t.has(quantity) && isTotal(t.rule)
}
