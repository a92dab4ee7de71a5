// Package sheet reads and writes the files that people have: catalogs, programs, transcripts,
// lists of students and schedules, as CSV, xlsx and Curricular Analytics files.
//
// A file that cannot be read gives an [Error]. A row that makes no sense gives a finding and
// spoils only itself.
package sheet

import (
	"fmt"
	"strings"

	"termwise/internal/catalog"
)

// MaxFileSize is the most bytes that a file may have; for a workbook, once unpacked.
const MaxFileSize = 64 << 20

// Options are the choices of an import preview. The zero value leaves everything to the reader.
type Options struct {
	// Encoding names the code page of a file that is neither UTF-8 nor marked as UTF-16.
	Encoding string `json:"encoding,omitempty"`
	// Columns overrides what columns hold, by their position in [Import.Columns].
	Columns map[int]Field `json:"columns,omitempty"`
	// Settings replaces the inferred settings.
	Settings *catalog.Settings `json:"settings,omitempty"`
	// Corrections replace the reading of some courses' requisites.
	Corrections []Correction `json:"corrections,omitempty"`
	// AddMissing makes a course of every code that a requisite names and the file lacks.
	AddMissing bool `json:"add_missing,omitempty"`
	// Progress is told, by one goroutine at a time, how many of the courses are read.
	Progress func(done, total int) `json:"-"`
}

// Correction is a person's own reading of a course's requisites. It holds while their text is unchanged.
type Correction struct {
	Course string `json:"course"`
	// Wording is the text that was corrected, as [WordingOf] gives it.
	Wording string `json:"wording"`
	// Rule is the prerequisites as they should be, in any form that a cell may have.
	Rule string `json:"rule"`
	// Corequisites, where it is set, replaces those too.
	Corequisites *string `json:"corequisites,omitempty"`
}

// Import is a catalog as read from a file, with what a preview shows of the reading.
type Import struct {
	catalog.Contents
	Layout  Layout
	Columns []Column
	// Doubts says, by course code, what was not understood or could be read two ways.
	Doubts map[string][]string
	// Plan lists the codes in each term, where the file is a Curricular Analytics degree plan.
	Plan [][]string
}

// Layout is how a file arranges its courses.
type Layout string

// The layouts.
const (
	CourseRows          Layout = "one course a row"
	EdgeList            Layout = "one prerequisite a row"
	CurricularAnalytics Layout = "Curricular Analytics"
)

// Error says where a file is wrong, and why.
type Error struct {
	File   string
	Row    int    // as a spreadsheet numbers it, or 0 where the whole file is at fault
	Column string // a header or a position, or ""
	Cause  string
	// NeedsEncoding marks text in an old code page: naming it in [Options.Encoding] is the cure.
	NeedsEncoding bool
	// Columns is set where no column was understood as the code, or two as the same thing: [Options.Columns] is the cure.
	Columns []Column
}

func (e *Error) Error() string {
	var place []string
	if e.File != "" {
		place = append(place, e.File)
	}
	if e.Row > 0 {
		place = append(place, fmt.Sprintf("row %d", e.Row))
	}
	if e.Column != "" {
		place = append(place, "column "+e.Column)
	}
	if len(place) == 0 {
		return e.Cause
	}
	return strings.Join(place, ", ") + ": " + e.Cause
}

// limitError is a cell past a stated limit. It refuses the file, where another bad cell spoils only its row.
type limitError string

func (e limitError) Error() string { return string(e) }
