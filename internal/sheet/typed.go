package sheet

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"termwise/internal/catalog"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
)

// maxTypedSize bounds the search for slips, which compares each new name with every line.
const maxTypedSize = 64 << 10

var (
	typedBullet  = regexp.MustCompile(`^(?:[-*•]|\d+[.)])\s+`)
	typedCredits = regexp.MustCompile(`(?i)\s*\((\d[\d.,-]*)\s*(?:credits?|cr|units?|hours?|ects)?\)$`)
	romanNumeral = regexp.MustCompile(`(?i)^[ivx]+$`)
)

// ReadTyped reads a few courses as a person types them, one a line: "Calculus 2 (4): Calculus 1".
// A name that has no line of its own is a course too, unless it looks like a slip for one that
// has: that is an *[Error] that asks "did you mean?". [Options.AddMissing] takes it as typed.
func ReadTyped(ctx context.Context, text string, options Options) (*Import, error) {
	if len(text) > maxTypedSize {
		return nil, &Error{Cause: "typed courses are past the limit of 64 KiB: import them as a file"}
	}
	h := &header{table: &table{}, row: row{cells: []string{"course", "credits", "prerequisites"}}, fields: []Field{Code, Credits, Prerequisites}}
	g := newGathering()
	for i, line := range strings.Split(unixLines(strings.ToValidUTF8(text, "\uFFFD")), "\n") {
		name, needs := cutTyped(typedBullet.ReplaceAllString(tidy(line), ""))
		credits := ""
		if found := typedCredits.FindStringSubmatch(name); found != nil {
			name, credits = strings.TrimSuffix(name, found[0]), found[1]
		}
		r, filled := newRow(i+1, []string{plainCode(name), credits, needs})
		if !filled {
			continue
		}
		if rule.Key(name) == "" {
			return nil, &Error{Row: r.number, Cause: `the line has no course before its colon: write it as in "Calculus 2: Calculus 1"`}
		}
		if e, isNew := g.entryFor(r.cells[0], h, r); !isNew {
			if err := g.addRepeat(e, r); err != nil {
				return nil, err
			}
		}
	}
	if len(g.entries) == 0 {
		return nil, &Error{Cause: `there are no courses: type one a line, as in "Calculus 2: Calculus 1"`}
	}
	if err := g.addNamedCourses(options.AddMissing); err != nil {
		return nil, err
	}
	options.AddMissing = true
	return build(ctx, g, options)
}

// cutTyped splits a line into its course and what that needs.
func cutTyped(line string) (name, needs string) {
	for _, mark := range []string{":", "：", "<-", "←", " needs ", " requires "} {
		if name, needs, ok := strings.Cut(line, mark); ok {
			return strings.TrimSpace(name), needs
		}
	}
	return line, ""
}

// addNamedCourses gives an entry to each name that is needed but has no line.
func (g *gathering) addNamedCourses(asTyped bool) error {
	lines := slices.Clone(g.entries)
	courses := make([]catalog.Course, len(lines))
	for i, e := range lines {
		courses[i].Code = e.code
	}
	reader := prose.NewReader(courses)
	for _, e := range lines {
		for _, name := range g.unknownNames(strings.Join(e.cellsOf(Prerequisites), ";")) {
			if meant := slipFor(name, g.entries, e); meant != "" && !asTyped {
				return &Error{Row: e.number, Cause: fmt.Sprintf("%q has no line; did you mean %q? If it is another course, give it a line of its own", name, meant)}
			}
			if reading, err := reader.Read(prose.Prerequisites, e.code, name); err == nil && isName(name, reading) {
				g.entryFor(plainCode(name), e.header, row{number: e.number})
			}
		}
	}
	return nil
}

// unknownNames splits a list, keeping whole a known name such as "Probability and Statistics".
func (g *gathering) unknownNames(text string) []string {
	const mostPieces = 5
	gaps := append(listSeparator.FindAllStringIndex(text, -1), []int{len(text), len(text)})
	var unknown []string
	for first, start := 0, 0; first < len(gaps); first++ {
		last := min(first+mostPieces, len(gaps)) - 1
		for last >= first && g.byKey[rule.Key(text[start:gaps[last][0]])] == nil {
			last--
		}
		if name := strings.Trim(text[start:gaps[first][0]], " ."); last < first && rule.Key(name) != "" {
			unknown = append(unknown, name)
		}
		first = max(first, last)
		start = gaps[first][1]
	}
	return unknown
}

// slipFor finds the course that a name misspells. "Calculus 1" is no slip for "Calculus 2".
func slipFor(name string, entries []*entry, needer *entry) string {
	letters, numbering := splitNumbering(name)
	meant, least := "", min(len(letters)/4, 2)+1
	for _, e := range entries {
		if e != needer && meant == "" && abbreviates(name, e.code) {
			meant = e.code
		}
		if gap := len(e.code) - len(name); e == needer || gap > 4 || gap < -4 {
			continue
		}
		if otherLetters, otherNumbering := splitNumbering(e.code); otherNumbering == numbering {
			if distance := levenshtein.ComputeDistance(letters, otherLetters); distance > 0 && distance < least {
				meant, least = e.code, distance
			}
		}
	}
	return meant
}

// abbreviates reports whether a name is another with its words cut short, as "Calc 2" is.
func abbreviates(name, whole string) bool {
	const shortest = 3
	return len(name) >= shortest && len(name) < len(whole) && strings.EqualFold(name[:shortest], whole[:shortest]) &&
		slices.EqualFunc(strings.Fields(strings.ToUpper(name)), strings.Fields(strings.ToUpper(whole)), func(cut, word string) bool {
			letters, _ := splitNumbering(word)
			return cut == word || letters != "" && len(cut) >= shortest && strings.HasPrefix(word, cut)
		})
}

// splitNumbering parts a name's words from what tells the courses of a series apart: "2", "II", "B".
func splitNumbering(name string) (letters, numbering string) {
	for word := range strings.FieldsSeq(strings.ToUpper(name)) {
		if len(word) == 1 || strings.ContainsFunc(word, unicode.IsDigit) || romanNumeral.MatchString(word) {
			numbering += word
		} else {
			letters += word
		}
	}
	return letters, numbering
}
