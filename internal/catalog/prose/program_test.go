package prose_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
)

const requirements = `
	at most 6 credits from (MATH *)                                      => at most 6 credits from (MATH *)
	GEO 101, GEO 102, and one of MATH 150 or 151                         => GEO 101 and GEO 102 and (MATH 150 or MATH 151)
	Choose two of GEO 301, GEO 302, ART 250                              => 2 of (GEO 301, GEO 302, ART 250)
	Choose two of the following, at most one outside GEO: GEO 301, ART 250, MATH 250 => 2 of (GEO 301, ART 250, MATH 250) and at most 1 course except (GEO *)
	12 credits of 300-level GEO courses                                  => 12 credits from (GEO 3xx)
	12 credits of GEO or ART, with no more than 3 credits at the 100 level => 12 credits from (ART *, GEO *) and at most 3 credits from (*1xx)
	12 GEO credits, of which at least 9 credits must be at the 300 level => 12 credits from (GEO *) and at most 3 credits except (*3xx)
	A minimum of 120 credit hours                                        => 120 credits
	An approved internship abroad                                        => "approved internship abroad" ?`

func TestReadRequirement(t *testing.T) {
	for _, row := range rowsOf(requirements) {
		block, err := campus.ReadRequirement(row[0])
		require.NoError(t, err)
		assert.Equal(t, row[1], summary(prose.Reading{Prerequisites: block.Rule, Doubts: block.Doubts}), row[0])
	}
}

var pages = []struct{ name, page, want string }{
	{"a table of courses", `
		Code	Title	Credits
		Core Courses (14 credits)
		GEO 101	Rocks and Rivers	4
		GEO 110
		& GEO 110L	Minerals
		and Minerals Lab	5
		MATH 150	Calculus I	4
		or MATH 151	Calculus for the life sciences and 2 more
		Electives
		Choose two of the following, at most one outside GEO:	6
		GEO 301	Maps, charts or globes
		GEO 302	Faults
		ART 250	Drawing
		MATH 250	Linear Algebra
		Total Credits	120`, `
		Core Courses: GEO 101 and GEO 110 and GEO 110L and (MATH 150 or MATH 151)
		Electives: 2 of (GEO 301, GEO 302, ART 250, MATH 250) and at most 1 course except (GEO *)
		Total credits: 120 credits (overlap)`},
	{"a cell on each line", `
		Lower-Division Courses
		All of the following:
		GEO 101
		Rocks and Rivers
		5
		GEO 103
		Weather
		5 credits
		Plus one of the following:
		ART 101
		Seeing
		5
		OR
		ART 110
		HIST 101`, `
		Lower-Division Courses: GEO 101 and GEO 103
		Lower-Division Courses (2): ART 101 or ART 110 or HIST 101`},
	{"tracks", `
		Foundation
		• GEO 101 - Rocks and Rivers (4 credits)
		Choose one of the following tracks:
		Field Track
		• GEO 301
		Electives
		Select 6 credits from the following:
		• GEO 302
		• GEO 303
		• Any 200-level ART course
		Option 2: Mapping
		• ART 250
		Electives (choose one)
		• MATH 150
		• MATH 151
		Capstone
		• GEO 300`, `
		Foundation: GEO 101
		Field Track or Option 2: Mapping: (GEO 301 and 6 credits from (GEO 302, GEO 303, ART 2xx)) or (ART 250 and (MATH 150 or MATH 151))
		Capstone: GEO 300`},
	{"sentences", `
		Major Requirements
		Students must complete GEO 101, GEO 102, and MATH 150.
		Take 9 credits of 300-level GEO courses.
		No more than 3 credits from GEO 302 and GEO 303 may count toward the major.
		Students spend a summer in the field.
		ART 101 is recommended.
		Free Electives (12 credits)
		Humanities Electives (6 credits)
		A total of 120 credits is required to graduate.`, `
		Major Requirements: GEO 101 and GEO 102 and MATH 150
		Major Requirements (2): 9 credits from (GEO 3xx) and at most 3 credits from (GEO 302, GEO 303)
		Major Requirements, note: "Students spend a summer in the field" ? (overlap)
		Free Electives: 12 credits
		Humanities Electives: "Humanities Electives (6 credits)" ?
		Total credits: 120 credits (overlap)`},
	{"groups", `
		Geology B.S.
		Mathematics
		Either these courses
		MATH 150
		MATH 151
		or these courses
		MATH 250
		GEO 110/L
		Electives: choose three
		GEO 301
		GEO 302
		ART 250
		Any 3-credit 200-level MATH course
		At least two of the electives must be GEO courses.
		Minimum 120 credits`, `
		Mathematics: (MATH 150 and MATH 151) or (MATH 250 and GEO 110 and GEO 110L)
		Electives: 3 courses from (GEO 301, GEO 302, ART 250, MATH 2xx) and at most 1 course except (GEO *)
		Total credits: 120 credits (overlap)`},
	{"grades and provisos", `
		The degree requires 120 credits, of which 24 must be in the humanities.
		Foundation*
		Complete each of the following with a grade of C or better:
		GEO 101
		MATH 150
		or MATH 151
		Breadth
		Complete 9 credits in ART or HIST, including one course at the 200 level.`, `
		Foundation: GEO 101 (min C) and (MATH 150 (min C) or MATH 151 (min C))
		Breadth: 9 credits from (ART *, HIST *)
		Breadth, note: "including one course at the 200 level" ? (overlap)
		Total credits: 120 credits (overlap)
		Total credits, note: "of which 24 must be in the humanities" ? (overlap)`},
	{"a total with a limit", `
		Core
		GEO 101
		A total of 120 credits, of which at least 45 credits must be at the 300 level.`, `
		Core: GEO 101
		Total credits: 120 credits and at most 75 credits except (*3xx) (overlap)`},
	{"credits that do not fit", `
		Core (3 credits)
		GEO 301
		GEO 302
		Breadth
		Take 9 credits from the following:
		ART 101
		HIST 101`, `
		Core: GEO 301 and GEO 302 ?
		Breadth: ART 101 and HIST 101 ?`},
	{"counts that do not fit", `
		Electives
		GEO 301
		GEO 302
		Breadth: choose three
		ART 101
		HIST 101`, `
		Electives: GEO 301 and GEO 302 ?
		Breadth: ART 101 and HIST 101 ?`},
}

func TestReadProgram(t *testing.T) {
	for _, tt := range pages {
		t.Run(tt.name, func(t *testing.T) {
			blocks, err := campus.ReadProgram(tt.page)
			require.NoError(t, err)
			var got []string
			for _, block := range blocks {
				text := block.Name + ": " + summary(prose.Reading{Prerequisites: block.Rule, Doubts: block.Doubts})
				if block.Overlap {
					text += " (overlap)"
				}
				got = append(got, text)
				assert.NotEmpty(t, block.Wording)
			}
			assert.Equal(t, strings.TrimSpace(strings.ReplaceAll(tt.want, "\t", "")), strings.Join(got, "\n"))
		})
	}
}

func TestProgramName(t *testing.T) {
	for page, want := range map[string]string{
		"\n Bachelor of Arts in Geology\nCore": "Bachelor of Arts in Geology",
		"Geology B.S.\nCore":                   "Geology B.S.",
		"Major Requirements\nGEO 101":          "",
		"Foundation\nGEO 101":                  "",
	} {
		assert.Equal(t, want, prose.ProgramName(page))
	}
}

func TestAPagePastTheLimitIsRefused(t *testing.T) {
	_, err := campus.ReadProgram(strings.Repeat("GEO 101\n", prose.MaxPage))
	assert.ErrorContains(t, err, "past the limit")
}

func FuzzReadProgram(f *testing.F) {
	for _, tt := range pages {
		f.Add(tt.page)
	}
	for _, row := range rowsOf(requirements) {
		f.Add(row[0])
	}
	f.Fuzz(func(t *testing.T, page string) {
		blocks, err := campus.ReadProgram(page)
		if err != nil {
			require.ErrorContains(t, err, "past the limit")
		}
		for _, block := range blocks {
			require.NotNil(t, block.Rule)
			parsed, err := rule.Parse(block.Rule.String())
			require.NoError(t, err, block.Rule)
			require.Equal(t, block.Rule.String(), parsed.String())
		}
	})
}
