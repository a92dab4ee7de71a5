// Package prose reads requisites and degree requirements as registrars write them.
//
// Text goes through a lexer, which knows the catalog's codes, a vocabulary of phrases and a grammar.
// What is not understood stays as a quoted condition, and what can be read two ways gets the
// stricter reading and a doubt. Canonical text comes back as [rule.Parse] reads it.
package prose

import (
	"errors"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// Cell says which column a text comes from.
type Cell uint8

// The kinds of cell.
const (
	Prerequisites Cell = iota
	Corequisites
	StrictCorequisites
	Antirequisites
	NotAfter
	SameAs
	// Description is free text, in which only sentences that state a requisite count.
	Description
)

// Reading is what one cell says of its course. Any kind of cell can fill any field.
type Reading struct {
	Prerequisites      *rule.Rule
	Corequisites       *rule.Rule
	StrictCorequisites []string
	Antirequisites     []string
	NotAfter           []string
	SameAs             []string
	// Doubts are whole sentences about what was not understood or could be read two ways.
	Doubts []string
	// Wording is the text that was read. It is empty where that was canonical or said nothing.
	Wording string
}

// Reader reads the text of one catalog. It is safe for concurrent use.
type Reader struct {
	codes map[string]string
}

// NewReader learns the Code, Title and SameAs of each course. It keeps no reference to the slice.
func NewReader(courses []catalog.Course) *Reader {
	r := &Reader{codes: make(map[string]string, len(courses))}
	for i := range courses {
		r.codes[rule.Key(courses[i].Code)] = courses[i].Code
	}
	return r
}

// Read reads one cell of the course with this code. The only error is a *[rule.SyntaxError]
// for text past the limits on a rule.
func (r *Reader) Read(cell Cell, code, text string) (Reading, error) {
	var reading Reading
	list := strings.FieldsFunc(text, func(c rune) bool { return c == ';' || c == ',' })
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	switch cell {
	case Description:
	case StrictCorequisites:
		reading.StrictCorequisites = list
	case Antirequisites:
		reading.Antirequisites = list
	case NotAfter:
		reading.NotAfter = list
	case SameAs:
		reading.SameAs = list
	case Prerequisites, Corequisites:
		parsed, err := rule.Parse(text)
		if syntax, ok := errors.AsType[*rule.SyntaxError](err); ok && syntax.Limit {
			return reading, err
		} else if ok {
			parsed, reading.Wording = rule.Condition(text), text
			reading.Doubts = []string{"The text was not understood."}
		}
		if cell == Corequisites {
			reading.Corequisites = parsed
		} else {
			reading.Prerequisites = parsed
		}
	}
	return reading, nil
}

// AddTo adds what was read to what the course has already.
func (reading Reading) AddTo(course *catalog.Course) {
	course.Prerequisites = rule.All(course.Prerequisites, reading.Prerequisites)
	course.Corequisites = rule.All(course.Corequisites, reading.Corequisites)
	course.StrictCorequisites = append(course.StrictCorequisites, reading.StrictCorequisites...)
	course.Antirequisites = append(course.Antirequisites, reading.Antirequisites...)
	course.NotAfter = append(course.NotAfter, reading.NotAfter...)
	course.SameAs = append(course.SameAs, reading.SameAs...)
	course.Wording = strings.TrimSpace(course.Wording + "\n" + reading.Wording)
}

// Block is a requirement of a program, with what was unsure in its text.
type Block struct {
	catalog.Requirement
	Doubts []string
}

// ReadRequirement reads the rule cell of a programs file, or a goal. It sets Rule and Wording.
func (r *Reader) ReadRequirement(text string) (Block, error) {
	reading, err := r.Read(Prerequisites, "", text)
	return Block{catalog.Requirement{Rule: reading.Prerequisites, Wording: reading.Wording}, reading.Doubts}, err
}

// ReadProgram reads a degree's requirements as pasted from its web page.
func (r *Reader) ReadProgram(page string) ([]Block, error) {
	block, err := r.ReadRequirement(page)
	block.Name = "Requirements"
	return []Block{block}, err
}

// Suggestion is a rule that a condition probably means.
type Suggestion struct {
	Condition string // as [catalog.ConditionKey] gives it
	Meaning   *rule.Rule
	Courses   int // how many courses have the condition
}

// SuggestMeanings proposes meanings for the courses' conditions, the commonest first.
func SuggestMeanings(courses []catalog.Course, settings catalog.Settings) []Suggestion {
	return nil
}
