package sheet

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// ReadCatalog reads a catalog file, and the programs too if it is a workbook with a sheet of them.
// The name is for messages. A bad file gives an *[Error].
func ReadCatalog(ctx context.Context, name string, r io.Reader, options Options) (*Import, error) {
	tables, err := readTables(name, r, options.Encoding)
	if err != nil {
		return nil, err
	}
	tables, programs := setProgramsAside(tables)
	headers, err := findHeaders(tables, catalogVocabulary)
	if err != nil {
		return nil, err
	}
	read := readCourseTables
	if isCurriculum(headers[0]) {
		read = readCurriculum
	}
	result, err := read(ctx, headers, options)
	if err != nil {
		return nil, err
	}
	if programs != nil {
		if err := readPrograms(programs, &result.Contents); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// readCourseTables reads the first table, and every other sheet with the same header.
func readCourseTables(ctx context.Context, headers []*header, options Options) (*Import, error) {
	first := headers[0]
	if err := first.understand(options.Columns); err != nil {
		return nil, err
	}
	var alike []*header
	var unread []catalog.Finding
	for _, h := range headers {
		if first.sameAs(h.row) {
			h.fields, alike = first.fields, append(alike, h)
		} else if h.known > 1 {
			unread = append(unread, catalog.NewFinding(catalog.UnreadText, 0,
				fmt.Sprintf("The sheet %q was not read: its columns differ from those of %q", h.sheet, first.sheet)))
		}
	}
	gathered, err := gather(ctx, alike)
	if err != nil {
		return nil, err
	}
	gathered.findings = slices.Concat(gathered.findings, unread, gathered.unreadColumns(first, options.Columns))
	result, err := build(ctx, gathered, options)
	if err != nil {
		return nil, err
	}
	result.Columns = first.columns()
	return result, nil
}

// unreadColumns warns of each column that was not recognised and yet names other courses, as requisites would.
func (g *gathering) unreadColumns(h *header, chosen map[int]Field) []catalog.Finding {
	var findings []catalog.Finding
	for column, field := range h.fields[:min(len(h.fields), maxColumns)] {
		if _, decided := chosen[column]; decided || field != Ignored || saysAny(headerWords(h.at(column)), otherRelations) {
			continue
		}
		filled, naming := 0, 0
		for _, r := range h.samples {
			if cell := r.at(column); !saysNothing(cell) {
				filled++
				first := strings.Trim(afterFirstCode.ReplaceAllString(cell, ""), "( ")
				if other := g.byKey[rule.Key(first)]; other != nil && other.number != r.number && !isDigits(first) {
					naming++
				}
			}
		}
		if 2*naming > filled {
			findings = append(findings, catalog.NewFinding(catalog.UnreadText, h.number, fmt.Sprintf(
				"The column %q names courses, but was not read: if they are requisites, call it prerequisites or corequisites",
				clipped(cmp.Or(h.at(column), strconv.Itoa(column+1))))))
		}
	}
	return findings
}

var afterFirstCode = regexp.MustCompile(`(?is)([,;/]| and | or ).*`)

// addMissing makes a course of each code that a requisite names and the catalog lacks, and returns their codes.
func (result *Import) addMissing() []string {
	known := newCodeSet(result.Courses)
	var added []string
	for i := range result.Courses {
		for _, code := range namedCodes(&result.Courses[i]) {
			if known.add(code) {
				added = append(added, code)
			}
		}
	}
	for _, code := range added {
		result.Courses = append(result.Courses, catalog.Course{Code: code, Credits: defaultCredits, Repeat: 1, Length: 1})
	}
	return added
}

// noteDefaultCredits makes one finding of all the courses for which the file gives no credits.
func (result *Import) noteDefaultCredits(codes []string) {
	worth := defaultCredits.Min.Words()
	var message string
	switch {
	case len(codes) == 0:
		return
	case len(codes) == len(result.Courses):
		message, codes = "The file gives no credits, so each course counts as "+worth, nil
	case len(codes) == 1:
		message = fmt.Sprintf("The file gives no credits for %s, so it counts as %s", codes[0], worth)
	default:
		message = fmt.Sprintf("The file gives no credits for %d courses, so each counts as %s: %s", len(codes), worth, clipped(strings.Join(codes, ", ")))
	}
	result.Findings = slices.Insert(result.Findings, 0, catalog.NewFinding(catalog.DefaultCredits, 0, message, codes...))
}
