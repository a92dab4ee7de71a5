// Package prose reads requisites and degree requirements as registrars write them.
//
// Text goes through a lexer, which knows the catalog's codes, a vocabulary of phrases and a grammar.
// What is not understood stays as a quoted condition, and what can be read two ways gets the
// stricter reading and a doubt. Canonical text comes back as [rule.Parse] reads it.
package prose

import (
	"regexp"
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

// Read reads one cell of the course with this code. The only error is a *[rule.SyntaxError]
// for text past the limits on a rule.
func (r *Reader) Read(cell Cell, code, text string) (Reading, error) {
	if cell == Description && len(text) > rule.MaxLength {
		text = fromFirstLabel.FindString(text)
	}
	if text = strings.TrimSpace(text); text == "" {
		return Reading{}, nil
	}
	if err := pastLimit(text); err != nil {
		return Reading{}, err
	}
	if reading, ok := r.canonical(cell, text); ok {
		return reading, nil
	}
	p := r.begin(code, text)
	defer p.release()
	p.description = cell == Description
	p.sentences(p.nest(p.lex()), headings[cell])
	if cell == StrictCorequisites {
		p.together = p.named
	}
	return p.finish()
}

// fromFirstLabel is all that is read of a description too long to be a rule.
var fromFirstLabel = regexp.MustCompile(`(?is)(pre|co|anti)-?req[a-z()]*:.*`)

// headings gives each cell the label that its text is read under.
var headings = [...]role{
	Prerequisites: prerequisite, Corequisites: corequisite, StrictCorequisites: corequisite,
	Antirequisites: excluded, NotAfter: afterwards, SameAs: crossListed, Description: prerequisite,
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
