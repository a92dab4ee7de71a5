package sheet_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRowsOfRequisitesKeepTheirJoinersAndKinds(t *testing.T) {
	for name, tt := range map[string]struct{ text, want string }{
		"joiners before": {"course,and/or,(,prerequisite,min grade,)\nCS 300,,(,CS 101,C,\nCS 300,Or,,CS 102,,)\nCS 300,And,,CS 201,B,",
			"(CS 101 (min C) or CS 102) and CS 201 (min B) |  | []"},
		"joiners after, under a merged code": {"code,prerequisite,logic\nCS 300,CS 101,OR\n,CS 102,", "CS 101 or CS 102 |  | []"},
		"kinds": {"course,requisite,type\nCS 300,CS 101,Prerequisite\nCS 300,CS 102,Co-requisite\nCS 300,CS 301,Exclusion\nCS 300,CS 201,Recommended",
			"CS 101 | CS 102 | [CS 301]"},
		"a joiner between columns":                   {"code,prereq 1,and/or,prereq 2\nCS 300,CS 101,or,CS 102", "CS 101 or CS 102 |  | []"},
		"a joiner for a list":                        {"code,prerequisites,logic\nCS 300,CS 101; CS 102,OR", "CS 101 or CS 102 |  | []"},
		"joiners before, in a later column":          {"code,prerequisite,logic\nCS 300,CS 101,\nCS 300,CS 102,or", "CS 101 or CS 102 |  | []"},
		"a subject with a stop, and a row of dashes": {"subject,number,prerequisites\n-,-,-\nCS.,300,CS 101", "CS 101 |  | []"},
		"kinds of edge":                              {"target,source,type\nCS 300,,\nCS 300,CS 101,prereq\nCS 300,CS 102,coreq", "CS 101 | CS 102 | []"},
		"a kind of course":                           {"code,prerequisites,type\nCS 300,CS 101,Optional\nCS 101,,Required", "CS 101 |  | []"},
		"a kind of course, in a requisite's words":   {"code,prerequisites,type\nCS 300,CS 101,Recommended\nCS 101,,Prerequisite", "CS 101 |  | []"},
		"a kind in every row":                        {"code,requisite,type\nCS 300,CS 101,prereq\nCS 300,CS 102,coreq\nCS 101,,prereq", "CS 101 | CS 102 | []"},
		"grades with no joiners":                     {"code,prerequisite,min grade\nCS 300,CS 101,C\nCS 300,CS 102,", "CS 101 (min C) and CS 102 |  | []"},
		"grades of edges":                            {"target,source,min grade\nCS 300,,\nCS 300,CS 101,B", "CS 101 (min B) |  | []"},
		"grades beside kinds":                        {"code,requisite,type,min grade\nCS 300,CS 101,prereq,C\nCS 300,CS 102,coreq,B", "CS 101 (min C) | CS 102 (min B) | []"},
		"a grade for a choice":                       {"code,prerequisites,logic,min grade\nCS 300,CS 101; CS 102,or,C", "CS 101 (min C) or CS 102 (min C) |  | []"},
		"a grade for a rule":                         {"code,prerequisites,logic,min grade\nCS 300,CS 101 and CS 102,and,C", "CS 101 (min C) and CS 102 (min C) |  | []"},
		"a grade for the course itself":              {"code,prerequisites,min grade\nCS 300,CS 101,C\nCS 101,,D", "CS 101 |  | []"},
		"a column of stops":                          {"code,notes,prerequisites\nCS 300,.,CS 101", "CS 101 |  | []"},
	} {
		read := mustRead(t, tt.text)
		course := read.Courses[0]
		assert.Equal(t, tt.want, fmt.Sprint(course.Prerequisites, " | ", course.Corequisites, " | ", course.Antirequisites), name)
		assert.Empty(t, findings(read), name)
	}
}
