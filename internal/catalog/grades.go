package catalog

import (
	"slices"
	"strconv"
	"strings"
)

// Grades is an institution's marking scale, in upper case.
type Grades struct {
	// Ranked are the passing grades that can be compared, best first.
	Ranked []string `json:"ranked"`
	// Pass are the passing grades with no rank.
	Pass []string `json:"pass"`
	// Fail are the grades that earn nothing.
	Fail []string `json:"fail"`
	// PassMark is the lowest number that passes. Zero itself always fails.
	PassMark float64 `json:"pass_mark,omitempty"`
}

// DefaultGrades is the usual letter scale.
func DefaultGrades() Grades {
	return Grades{
		Ranked: strings.Fields("A+ A A- B+ B B- C+ C C- D+ D D-"),
		Pass:   strings.Fields("P CR S TR"),
		Fail:   strings.Fields("F E NP NC U W I"),
	}
}

var gradeMarks = strings.NewReplacer("−", "-", "–", "-", " ", "")

// PlainGrade is the form in which grades are compared.
func PlainGrade(grade string) string { return gradeMarks.Replace(strings.ToUpper(grade)) }

func mark(grade string) (float64, bool) {
	digits := strings.Replace(strings.TrimSuffix(grade, "%"), ",", ".", 1)
	number, err := strconv.ParseFloat(digits, 64)
	return number, err == nil && strings.Trim(digits, "0123456789.") == ""
}

// Passes reports whether a grade earns credit, and whether the scale knows it. No grade passes.
func (g Grades) Passes(grade string) (passes, known bool) {
	if grade = PlainGrade(grade); grade == "" {
		return true, true
	}
	if number, ok := mark(grade); ok {
		return number > 0 && number >= g.PassMark, true
	}
	passes = slices.Contains(g.Ranked, grade) || slices.Contains(g.Pass, grade)
	return passes, passes || slices.Contains(g.Fail, grade)
}

// Reaches reports whether a passing grade is at least the minimum, and whether the two are
// on one scale. A grade on another scale is given the benefit of the doubt.
func (g Grades) Reaches(grade, minimum string) (reaches, sameScale bool) {
	if grade, minimum = PlainGrade(grade), PlainGrade(minimum); grade == "" || minimum == "" {
		return true, true
	}
	if got, ok := mark(grade); ok {
		if wanted, ok := mark(minimum); ok {
			return got >= wanted, true
		}
	}
	if got, wanted := slices.Index(g.Ranked, grade), slices.Index(g.Ranked, minimum); got >= 0 && wanted >= 0 {
		return got <= wanted, true
	}
	return true, grade == minimum
}
