package sheet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// WriteCatalogCSV writes the courses and settings so that they read back the same.
// The programs need a file of their own: see [WriteProgramsCSV].
func WriteCatalogCSV(w io.Writer, contents *catalog.Contents) error {
	rows, err := courseRows(contents)
	if err != nil {
		return err
	}
	return writeMarkedCSV(w, rows)
}

// WriteProgramsCSV writes a programs file.
func WriteProgramsCSV(w io.Writer, programs []catalog.Program) error {
	return writeMarkedCSV(w, programRows(programs))
}

// WriteScheduleCSV writes a row for each course in each term. A term with no course has a row of its own.
func WriteScheduleCSV(w io.Writer, schedule *plan.Schedule) error {
	countsFor, assumes := map[string][]string{}, map[string][]string{}
	for _, filled := range schedule.Requirements {
		for _, code := range filled.Courses {
			countsFor[code] = append(countsFor[code], filled.Program+": "+filled.Requirement)
		}
	}
	for _, assumption := range schedule.Assumes {
		assumes[assumption.Course] = append(assumes[assumption.Course], assumption.Condition)
	}
	rows := [][]string{{"term", "code", "title", "credits", "counts_for", "assumes", "free_elective"}}
	for _, term := range schedule.Terms {
		if len(term.Courses) == 0 {
			rows = append(rows, []string{term.Name, "", "", "", "", "", ""})
		}
		for _, course := range term.Courses {
			rows = append(rows, []string{term.Name, course.Code, course.Title, course.Credits.String(),
				strings.Join(distinct(slices.Clone(countsFor[course.Code])), "; "), strings.Join(assumes[course.Code], "; "), yesOrEmpty(course.Free)})
		}
	}
	return writeMarkedCSV(w, rows)
}

func yesOrEmpty(yes bool) string {
	if yes {
		return "yes"
	}
	return ""
}

// exported are the columns of an export. Those from [Wording] on are written only where they are needed.
var exported = []Field{
	Code, Title, Credits, Prerequisites, Corequisites, StrictCorequisites, Antirequisites, NotAfter, SameAs, Offered,
	Repeat, Length, Tags, Description, Wording, ExternalID, Problem, Settings,
}

func courseRows(contents *catalog.Contents) ([][]string, error) {
	settings, err := settingsCell(contents)
	if err != nil {
		return nil, err
	}
	problems := map[string]string{}
	for _, finding := range contents.Findings {
		if finding.Severity == catalog.Error && len(finding.Courses) > 0 {
			problems[finding.Courses[0]] = finding.Message
		}
	}
	rows := make([][]string, 1, len(contents.Courses)+1)
	for _, field := range exported {
		rows[0] = append(rows[0], string(field))
	}
	for i := range contents.Courses {
		c, problem := &contents.Courses[i], ""
		if c.Broken {
			problem = cmp.Or(problems[c.Code], c.Code+" had a cell that could not be read")
		}
		rows = append(rows, append(courseCells(c, contents.Settings), c.Wording, c.ExternalID, problem, settings))
		settings = ""
	}
	for _, field := range []Field{ExternalID, Problem, Settings} {
		dropIfEmpty(rows, field)
	}
	// The wording column also tells the reader not to look for requisites in descriptions.
	if isEmpty(rows, Description) {
		dropIfEmpty(rows, Wording)
	}
	return rows, nil
}

// courseCells has a cell for each of the [CourseFields].
func courseCells(c *catalog.Course, settings catalog.Settings) []string {
	return []string{
		codeCell(c.Code), c.Title, c.Credits.String(), c.Prerequisites.String(), c.Corequisites.String(),
		codeList(c.StrictCorequisites), codeList(c.Antirequisites), codeList(c.NotAfter), codeList(c.SameAs), settings.OfferingName(c.Offered),
		countCell(c.Repeat), countCell(c.Length), joinList(c.Tags), c.Description,
	}
}

func isEmpty(rows [][]string, field Field) bool {
	column := slices.Index(rows[0], string(field))
	return !slices.ContainsFunc(rows[1:], func(cells []string) bool { return cells[column] != "" })
}

func dropIfEmpty(rows [][]string, field Field) {
	if column := slices.Index(rows[0], string(field)); isEmpty(rows, field) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], column, column+1)
		}
	}
}

// settingsCell is empty where the reader would infer the same settings.
func settingsCell(contents *catalog.Contents) (string, error) {
	stated, err := json.Marshal(contents.Settings)
	if err != nil {
		return "", err
	}
	inferred, err := json.Marshal(catalog.InferSettings(contents.Courses))
	if err != nil || bytes.Equal(stated, inferred) {
		return "", err
	}
	return string(stated), nil
}

func codeList(codes []string) string { return strings.Join(codes, "; ") }

// codeCell quotes a code such as "Total", whose row would not be taken for a course.
func codeCell(code string) string {
	if totalRow.MatchString(code) || commentRow(code) {
		return "`" + code + "`"
	}
	return code
}

func countCell(count int) string {
	if count <= 1 {
		return ""
	}
	return strconv.Itoa(count)
}

func programRows(programs []catalog.Program) [][]string {
	rows := [][]string{{string(programName), string(requirementName), string(requirementRule), string(overlap), string(Wording)}}
	for _, program := range programs {
		for _, requirement := range program.Requirements {
			rows = append(rows, []string{program.Name, requirement.Name, requirement.Rule.String(), yesOrEmpty(requirement.Overlap), requirement.Wording})
		}
	}
	dropIfEmpty(rows, Wording)
	return rows
}
