package catalog

import (
	"strings"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Course is one row of a catalog.
type Course struct {
	Code        string
	Title       string
	Description string
	Tags        []string
	Credits     credit.Range

	Prerequisites      *rule.Rule // met by earlier terms
	Corequisites       *rule.Rule // met by the same term or earlier ones
	StrictCorequisites []string   // in the same term, unless already completed
	Antirequisites     []string   // cannot also be taken, whichever row says so
	NotAfter           []string   // bar this course once they are finished
	SameAs             []string   // other codes of this course

	Offered Offering
	Repeat  int // how many times it earns credit; [New] raises 0 to 1
	Length  int // how many terms in a row it runs; [New] raises 0 to 1

	// Wording is the registrar's own text for the requisites, where it is not the canonical form.
	Wording string
	// ExternalID is the course's id in a Curricular Analytics file.
	ExternalID string
	// Row is the course's row in its file, from 1, or 0 where it has none.
	Row int
	// Broken marks a row with an error of its own, such as a bad cell. It is never planned.
	Broken bool
}

// Subject is the part of the code before its number: "CS" in "CS 101L", "6" in "6.100A".
// It is empty where the code has no number.
func (c *Course) Subject() string {
	subject, _ := splitCode(c.Code)
	return subject
}

// Number is the first run of digits after the subject: "101" in "CS 101L".
func (c *Course) Number() string {
	_, number := splitCode(c.Code)
	return number
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func splitCode(code string) (subject, number string) {
	from := 0
	if code != "" && isDigit(rune(code[0])) {
		from = strings.IndexAny(code, ". -") + 1
	}
	at := strings.IndexFunc(code[from:], isDigit)
	if at < 0 {
		return "", ""
	}
	rest := code[from+at:]
	return strings.TrimRight(code[:from+at], " .-_"), rest[:len(rest)-len(strings.TrimLeftFunc(rest, isDigit))]
}

// Level is how advanced the code says the course is: 3 for "CS 301" and "COMP3121", 0 for "CSE 12".
func (c *Course) Level() int {
	if number := c.Number(); len(number) >= 3 {
		return int(number[0] - '0')
	}
	return 0
}

// Program is a major, a minor or any other set of requirements.
type Program struct {
	Name         string        `json:"name"`
	Requirements []Requirement `json:"requirements"`
}

// Requirement is one block of a program.
type Requirement struct {
	Name string     `json:"name"`
	Rule *rule.Rule `json:"rule"`
	// Overlap lets it count courses that other requirements of the program also count.
	Overlap bool `json:"overlap,omitempty"`
	// Wording is the text that the rule was read from, where that is not the canonical form.
	Wording string `json:"wording,omitempty"`
}
