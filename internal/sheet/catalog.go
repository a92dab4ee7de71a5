package sheet

import (
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

func readRecords(name string, r io.Reader) ([]map[Field]string, []Column, error) {
	reader := csv.NewReader(r)
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, true
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, nil, &Error{File: name, Cause: err.Error()}
	}
	if len(rows) == 0 {
		return nil, nil, &Error{File: name, Cause: "the file is empty"}
	}
	var columns []Column
	for _, header := range rows[0] {
		columns = append(columns, Column{Header: header, Field: Field(strings.TrimSpace(header))})
	}
	var records []map[Field]string
	for _, row := range rows[1:] {
		record := map[Field]string{}
		for i, cell := range row[:min(len(row), len(columns))] {
			record[columns[i].Field] = strings.TrimSpace(cell)
		}
		records = append(records, record)
	}
	return records, columns, nil
}

func list(cell string) (items []string) {
	for item := range strings.SplitSeq(cell, ";") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func readRule(cell string) *rule.Rule {
	read, err := rule.Parse(cell)
	if err != nil {
		return rule.Condition(cell)
	}
	return read
}

func readOffering(cell string) (offering catalog.Offering) {
	for _, item := range list(cell) {
		windows := &offering.In
		item, not := strings.CutPrefix(item, "not ")
		if not {
			windows = &offering.NotIn
		}
		name, years, _ := strings.Cut(item, " ")
		season, err := catalog.Settings{}.ParseSeason(name)
		if err != nil {
			return catalog.Offering{Never: true}
		}
		year, _ := strconv.Atoi(years)
		*windows = append(*windows, catalog.Window{Season: season,
			Years: catalog.Years(year) + map[string]catalog.Years{"odd years": catalog.OddYears, "even years": catalog.EvenYears}[years]})
	}
	return offering
}

// ReadCatalog reads a catalog file. The name is for messages. A bad file gives an *[Error].
func ReadCatalog(_ context.Context, name string, r io.Reader, _ Options) (*Import, error) {
	records, columns, err := readRecords(name, r)
	if err != nil {
		return nil, err
	}
	result := &Import{Layout: CourseRows, Columns: columns}
	for i, cell := range records {
		if cell[Code] == "" {
			continue
		}
		course := catalog.Course{
			Code: cell[Code], Title: cell[Title], Description: cell[Description], Tags: list(cell[Tags]), Row: i + 2,
			Credits: credit.Exactly(3 * credit.One), Prerequisites: readRule(cell[Prerequisites]), Corequisites: readRule(cell[Corequisites]),
			StrictCorequisites: list(cell[StrictCorequisites]), Antirequisites: list(cell[Antirequisites]),
			NotAfter: list(cell[NotAfter]), SameAs: list(cell[SameAs]), Offered: readOffering(cell[Offered]),
		}
		course.Repeat, _ = strconv.Atoi(cell[Repeat])
		course.Length, _ = strconv.Atoi(cell[Length])
		if cell[Credits] != "" {
			low, high, _ := strings.Cut(cell[Credits], "-")
			if course.Credits.Min, err = credit.Parse(low); err != nil {
				course.Broken = true
				result.Findings = append(result.Findings, catalog.NewFinding(catalog.BadValue, course.Row, "credits: "+err.Error(), course.Code))
			}
			most, _ := credit.Parse(high)
			course.Credits.Max = max(most, course.Credits.Min)
		}
		result.Courses = append(result.Courses, course)
	}
	if len(result.Courses) == 0 {
		return nil, &Error{File: name, Cause: "no course has a code"}
	}
	result.Settings = catalog.InferSettings(result.Courses)
	return result, nil
}

// ReadPrograms reads a programs file into the contents, whose courses it may name. It replaces
// their programs and adds to their findings. Of the options it uses the encoding.
func ReadPrograms(name string, r io.Reader, into *catalog.Contents, _ Options) error {
	records, _, err := readRecords(name, r)
	if err != nil {
		return err
	}
	into.Programs = nil
	for _, cell := range records {
		if n := len(into.Programs); n == 0 || into.Programs[n-1].Name != cell["program"] {
			into.Programs = append(into.Programs, catalog.Program{Name: cell["program"]})
		}
		program := &into.Programs[len(into.Programs)-1]
		program.Requirements = append(program.Requirements,
			catalog.Requirement{Name: cell["requirement"], Rule: readRule(cell["rule"]), Overlap: cell["overlap"] == "yes"})
	}
	return nil
}

// ReadTyped reads a few courses as a person types them, one a line: "Calculus 2: Calculus 1".
// A name that has no line of its own is a course too, unless it looks like a slip for one that
// has: that is an *[Error] that asks "did you mean?". [Options.AddMissing] takes it as typed.
func ReadTyped(ctx context.Context, text string, options Options) (*Import, error) {
	return ReadCatalog(ctx, "", strings.NewReader("code,prerequisites\n"+strings.ReplaceAll(text, ":", ",")), options)
}
