package prose

import (
	"regexp"
	"slices"
	"strings"

	"termwise/internal/catalog/rule"
)

// canonical reads a cell that is written as the product writes it, and reports whether it was.
func (r *Reader) canonical(cell Cell, text string) (reading Reading, ok bool) {
	switch cell {
	case Prerequisites:
		reading.Prerequisites = r.canonicalRule(text)
		ok = isRequisite(reading.Prerequisites)
	case Corequisites:
		reading.Corequisites = r.canonicalRule(text)
		ok = isRequisite(reading.Corequisites)
	case StrictCorequisites:
		reading.StrictCorequisites, ok = r.canonicalList(text)
	case Antirequisites:
		reading.Antirequisites, ok = r.canonicalList(text)
	case NotAfter:
		reading.NotAfter, ok = r.canonicalList(text)
	case SameAs:
		reading.SameAs, ok = r.canonicalList(text)
	case Description:
		ok = !mayStateRequisite(text)
	}
	return reading, ok
}

// isRequisite leaves "at most" to the prose reader, which quotes it: only a requirement can keep such a limit.
func isRequisite(r *rule.Rule) bool {
	return r != nil && !anyLeaf(r, func(leaf *rule.Rule) bool { return leaf.AtMost })
}

func (r *Reader) canonicalList(text string) (codes []string, ok bool) {
	for code := range strings.SplitSeq(text, ";") {
		if code = strings.TrimSpace(code); code == "" {
			continue
		}
		if !r.isCode(code) {
			return nil, false
		}
		codes = append(codes, code)
	}
	return codes, true
}

// mayStateRequisite spares the lexer most descriptions: a requisite needs a label, a restriction or a code.
func mayStateRequisite(text string) bool {
	return strings.ContainsAny(text, ":0123456789") || strings.Contains(text, "req") || strings.Contains(text, "REQ") ||
		strings.Contains(text, "estricted") || strings.Contains(text, "imited") || strings.Contains(text, "pen ")
}

// canonicalRule gives nil for prose. [rule.Parse] takes any words as a code, so each must also look like one.
func (r *Reader) canonicalRule(text string) *rule.Rule {
	if r.find(text) != nil && !strings.Contains(text, "`") {
		return rule.Course(text)
	}
	if !r.byName && strings.HasSuffix(text, ".") {
		return nil
	}
	parsed, err := rule.Parse(text)
	if err != nil || anyLeaf(parsed, func(leaf *rule.Rule) bool {
		return leaf.Kind == rule.KindCourse && !r.isCode(leaf.Code) && !strings.Contains(text, "`"+leaf.Code+"`") ||
			slices.ContainsFunc(leaf.Pool.From, func(entry string) bool { return !r.isPattern(entry) })
	}) || r.splitsName(parsed) {
		return nil
	}
	return parsed
}

// splitsName reports whether a name such as "Probability and Statistics" was read as several unknown ones.
func (r *Reader) splitsName(parsed *rule.Rule) bool {
	const mostPieces = 3
	var codes []string
	for leaf := range parsed.Leaves() {
		codes = append(codes, leaf.Code)
		for size := 2; size <= min(mostPieces, len(codes)); size++ {
			pieces := codes[len(codes)-size:]
			if slices.ContainsFunc(pieces, func(code string) bool { return code != "" && r.find(code) == nil }) &&
				(r.find(strings.Join(pieces, "and")) != nil || r.find(strings.Join(pieces, "or")) != nil) {
				return true
			}
		}
	}
	return false
}

var (
	numberedCode = regexp.MustCompile(`^\pL[\pL&]*(?:[ _-][\pL&]+){0,2}[ _.-]?\d+(?:[.-]?[\pL\d]{1,4})?$`)
	codeWithDot  = regexp.MustCompile(`^[\pL\d]+\.[\pL\d]+$`)
	capitalsCode = regexp.MustCompile(`^\p{Lu}[\p{Lu}\d_-]*$`)
)

func (r *Reader) isPattern(entry string) bool {
	return strings.HasPrefix(entry, "`") || !rule.NewPattern(entry).Literal() || r.isCode(entry)
}

// isCode reports whether words are one code, which the catalog may lack.
func (r *Reader) isCode(text string) bool {
	if r.find(text) != nil {
		return true
	}
	if len(text) > 60 || strings.ContainsAny(text, ":;,/") || strings.HasSuffix(text, ".") {
		return false
	}
	p := r.begin("", text)
	defer p.release()
	words := p.lex()
	switch {
	case len(words) == 1 && words[0].has(course):
		return words[0].rule.Kind == rule.KindCourse && rule.Key(words[0].value) == rule.Key(text)
	case len(words) == 0 || words.has(course) && !numberedCode.MatchString(text):
		return false
	case numberedCode.MatchString(text) && isUpper(text):
		return !words.has(separator|level|grade|unit|label) && !words.has(topic) || len(words) == 2 && countDigits(words[1].value) >= 3
	case words.has(^(number | subject | article)):
		return false
	case words.at(0, number):
		return r.dotted && codeWithDot.MatchString(text) || len(r.subjects) == 0 && len(words) == 1
	}
	return p.titled(text) == nil && (capitalsCode.MatchString(text) || r.byName || numberedCode.MatchString(text) && !strings.Contains(text, " "))
}
