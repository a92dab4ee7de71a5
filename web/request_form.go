package web

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// requestField ties one control of the form to the request key of the same name.
type requestField struct {
	key   string
	show  func() []string
	parse func(typed []string) error
}

// requestFields lists every key that the form has. Whatever show gives, parse reads back.
func requestFields(snap *app.Snapshot, r *plan.Request) []requestField {
	cat := snap.Catalog
	asText := func(text string) string { return text }
	keepText := func(text string) (string, error) { return text, nil }
	return append(recordFields(snap, &r.Completed),
		ticks("programs", &r.Programs),
		one("goal", &r.Goal, asText, func(text string) (string, error) { return parseGoal(cat, text), nil }),
		one("start", &r.Start, asText, keepText),
		optionalCredits("max_credits", &r.MaxCredits),

		ticks("seasons", &r.Seasons),
		lines("extra_terms", &r.ExtraTerms, ",;"),
		pairs("term_credits", &r.TermCredits, "Summer: 6", parseCredits),
		one("min_credits", &r.MinCredits, unlessZero, parseCredits),
		one("max_courses", &r.MaxCourses, unlessZero, parseCount),
		one("min_courses", &r.MinCourses, unlessZero, parseCount),
		one("terms", &r.Terms, unlessZero, parseCount),

		pairs("pinned", &r.Pinned, "CS 301: Fall 2028", keepText),
		knownCodes("avoid", &r.Avoid, snap),
		lines("prefer", &r.Prefer, ",;"),
		pairs("credits", &r.Credits, "RES 400: 3", parseCredits),
		optionalCredits("max_shared", &r.MaxShared),
		one("minimize", &r.Minimize, showMeasures, parseMeasures),

		lines("granted", &r.Granted, ""),
		lines("denied", &r.Denied, ""),
		knownCodes("waived", &r.Waived, snap),
		knownCodes("excused", &r.Excused, snap),
		pairs("substitutions", &r.Substitutions, "MATH 209: MATH 250", keepText),
		lines("waived_requirements", &r.WaivedRequirements, ""),
	)
}

func formOfRequest(snap *app.Snapshot, request plan.Request) url.Values {
	form := url.Values{}
	for _, f := range requestFields(snap, &request) {
		form[f.key] = f.show()
	}
	return form
}

// requestOfForm reads the form. The error is a *[plan.RequestError].
func requestOfForm(snap *app.Snapshot, form url.Values) (request plan.Request, err error) {
	for _, f := range requestFields(snap, &request) {
		if err := f.parse(form[f.key]); err != nil {
			return request, &plan.RequestError{Key: f.key, Cause: err.Error()}
		}
	}
	return request, nil
}

func one[T any](key string, value *T, show func(T) string, parse func(string) (T, error)) requestField {
	return requestField{key, func() []string { return []string{show(*value)} }, func(typed []string) (err error) {
		if text := itemAt(typed, 0); text != "" {
			*value, err = parse(text)
		}
		return err
	}}
}

func ticks(key string, list *[]string) requestField {
	return requestField{key, func() []string { return *list }, func(typed []string) error {
		*list = typed
		return nil
	}}
}

func oneALine(list []string) string { return strings.Join(list, "\n") }

func lines(key string, list *[]string, separators string) requestField {
	return one(key, list, oneALine, func(text string) ([]string, error) { return items(text, separators), nil })
}

func knownCodes(key string, list *[]string, snap *app.Snapshot) requestField {
	return one(key, list, oneALine, func(text string) ([]string, error) {
		codes := codeItems(snap.Catalog, text)
		for _, code := range codes {
			if !snap.Knows(code) {
				return nil, noSuchCourse(snap.Catalog, code)
			}
		}
		return codes, nil
	})
}

func pairs[T any](key string, values *map[string]T, example string, parse func(string) (T, error)) requestField {
	show := func(values map[string]T) string {
		var list []string
		for _, name := range slices.Sorted(maps.Keys(values)) {
			list = append(list, fmt.Sprintf("%s: %v", name, values[name]))
		}
		return oneALine(list)
	}
	return one(key, values, show, func(text string) (values map[string]T, err error) {
		values = map[string]T{}
		for _, line := range items(text, ";") {
			colon := strings.LastIndex(line, ":")
			if colon <= 0 {
				return nil, fmt.Errorf("%q needs a colon, as in %q", line, example)
			}
			name := strings.TrimSpace(line[:colon])
			if _, twice := values[name]; twice {
				return nil, fmt.Errorf("%q is listed twice", name)
			}
			if values[name], err = parse(strings.TrimSpace(line[colon+1:])); err != nil {
				return nil, err
			}
		}
		return values, nil
	})
}

func optionalCredits(key string, amount **credit.Amount) requestField {
	show := func(amount *credit.Amount) string {
		if amount == nil {
			return ""
		}
		return amount.String()
	}
	return one(key, amount, show, func(text string) (*credit.Amount, error) {
		amount, err := parseCredits(text)
		return &amount, err
	})
}

func unlessZero[T int | credit.Amount](value T) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprint(value)
}

func parseCredits(text string) (credit.Amount, error) { return credit.Parse(decimal(text)) }

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return count, nil
}

func showMeasures(measures []plan.Measure) string {
	return strings.Trim(fmt.Sprint(measures), "[]")
}

func parseMeasures(text string) (measures []plan.Measure, _ error) {
	for name := range strings.FieldsSeq(text) {
		measures = append(measures, plan.Measure(name))
	}
	return measures, nil
}

// codeItems splits a list of courses, keeping whole a line that is one course's name, commas and all.
func codeItems(cat *catalog.Catalog, text string) (codes []string) {
	for _, line := range items(text, "") {
		if _, ok := cat.Lookup(line); ok {
			codes = append(codes, line)
		} else {
			codes = append(codes, items(line, ",;")...)
		}
	}
	return codes
}

// parseGoal takes a plain list of courses as asking for all of them. Any other text is left to be read as a rule.
func parseGoal(cat *catalog.Catalog, text string) string {
	if strings.ContainsAny(text, "(\"`") || !strings.ContainsAny(text, ",;") {
		return text
	}
	var courses []*rule.Rule
	for _, code := range codeItems(cat, text) {
		courses = append(courses, rule.Course(code))
	}
	return rule.All(courses...).String()
}

func noSuchCourse(cat *catalog.Catalog, code string) error {
	return fmt.Errorf("the catalog has no course %q%s", code, catalog.DidYouMean(code, cat.Codes()))
}
