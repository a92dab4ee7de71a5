package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
	"termwise/internal/sched"
	"termwise/internal/store"
	"termwise/web/webtest"
)

const (
	demoCatalog  = "../../examples/catalog.csv"
	demoPrograms = "../../examples/programs.csv"
	demoRequest  = "../../examples/request.json"
)

type outcome struct {
	exit           int
	stdout, stderr string
}

func termwise(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	exit := run(sched.Unhurried(t.Context()), args, &stdout, &stderr)
	return outcome{exit, stdout.String(), stderr.String()}
}

func decoded[T any](t *testing.T, got outcome) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &value), got.stderr)
	return value
}

func TestEveryDemoProgramHasAPlanThatVerifies(t *testing.T) {
	for _, program := range decoded[app.CheckedCatalog](t, termwise(t, "check", demoCatalog, "--programs", demoPrograms, "--json")).Programs {
		t.Run(program.Name, func(t *testing.T) {
			t.Parallel()
			planned := termwise(t, "plan", demoCatalog, "--programs", demoPrograms, "--program", program.Name, "--json")
			require.Equal(t, exitDone, planned.exit, planned.stderr)
			verified := termwise(t, "verify", demoCatalog, "--programs", demoPrograms, "--schedule", written(t, "plan.json", planned.stdout))
			assert.Equal(t, exitDone, verified.exit, verified.stdout)
			assert.Contains(t, verified.stdout, "The plan is valid")
		})
	}
}

func TestFreeElectivesPrintAsSlots(t *testing.T) {
	got := termwise(t, "plan", written(t, "c.csv", "code,credits\nA 1,3\nFILL 1,3\nFILL 2,3"), "--program", "P", "--start", "Fall 2027",
		"--programs", written(t, "p.csv", "program,requirement,rule,overlap\nP,Core,A 1,\nP,Total,9 credits,yes"))
	assert.Contains(t, got.stdout, "Fall 2027: 9 credits\n  A 1  3\n  Free elective, 6 credits\n")
	assert.NotContains(t, got.stdout, "FILL")
}

func TestFlagsAddToARequestFile(t *testing.T) {
	got := termwise(t, "plan", demoCatalog, "--json", "--goal", "CS 201", "--completed", "CS 101, MATH 110", "--max-credits", "7.5",
		"--pin", "CS 102=Fall 2028", "--off", "Spring 2028",
		"--request", written(t, "r.json", `{"goal": "ART 101", "start": "Fall 2027", "completed": ["WRIT 101"], "max_credits": 3}`))
	request, err := json.Marshal(decoded[plan.Schedule](t, got).Request)
	require.NoError(t, err)
	assert.JSONEq(t, `{"goal": "CS 201", "start": "Fall 2027", "max_credits": 7.5, "pinned": {"CS 102": "Fall 2028"},
		"term_credits": {"Spring 2028": 0}, "completed": [{"code": "WRIT 101"}, {"code": "CS 101"}, {"code": "MATH 110"}]}`, string(request))
}

func TestEveryGoalIsReached(t *testing.T) {
	got := termwise(t, "plan", written(t, "c.csv", "code\nA 1\nB 1\nC 1"), "--goal", "A 1 or B 1", "--goal", "C 1")
	assert.Contains(t, got.stdout, "6 credits")
}

func TestAFlagIsAlsoAnEnvironmentVariable(t *testing.T) {
	t.Setenv("TERMWISE_GOAL", "CS 102")
	t.Setenv("TERMWISE_JSON", "true")
	assert.Equal(t, 2, decoded[plan.Schedule](t, termwise(t, "plan", demoCatalog)).Totals.Terms)
}

func TestBadInputNamesItsCause(t *testing.T) {
	for want, args := range map[string][]string{
		"absent.csv: no such file":  {"check", "absent.csv"},
		"r.json: line 2":            {"plan", demoCatalog, "--request", written(t, "r.json", "{\n,}")},
		"q.json: goal":              {"check", demoCatalog, "--request", written(t, "q.json", `{"goal": "CS 999"}`)},
		`did you mean "Biology BS"`: {"plan", demoCatalog, "--programs", demoPrograms, "--program", "Biolgy BS"},
		"not a number of credits":   {"plan", demoCatalog, "--max-credits", "many"},
		"must be above zero":        {"plan", demoCatalog, "--time-limit", "0s"},
		"--schedule":                {"verify", demoCatalog},
		"past the limit":            {"orderings", written(t, "c.csv", "code\nA1\nA2"), "--random", "--list", "99999999"},
		"there is no database":      {"export", "--data", t.TempDir()},
		"with --data":               {"account", "admin", "--data", t.TempDir()},
		`did you mean "orderings"`:  {"ordering", demoCatalog},
		"this is a folder":          {"check", t.TempDir()},
		"with no path":              {"serve", "--addr", "127.0.0.1:0", "--data", t.TempDir(), "--url", "plan.example"},
	} {
		got := termwise(t, args...)
		assert.Equal(t, exitBadInput, got.exit, args)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
}

func TestNoControlCharacterReachesTheTerminal(t *testing.T) {
	const title = "a\x1b[2Jb\u009bc\u202ed\x7f"
	file := written(t, "c.csv", "code,title,prerequisites\nA\a1,"+title+",GONE\x1b 1")
	for _, command := range []string{"check", "plan", "orderings", "check --json", "plan --json", "plan --explain", "plan --goal \x1b[2J"} {
		got := termwise(t, append(strings.Fields(command), file)...)
		assert.NotEmpty(t, got.stdout+got.stderr)
		assert.False(t, strings.ContainsAny(got.stdout+got.stderr, "\a\x1b\u009b\u202e\x7f"), command)
	}
}

func TestHelpAndVersion(t *testing.T) {
	for flags, want := range map[string]string{"--help": "orderings", "plan --help": "$TERMWISE_TIME_LIMIT", "--version": "termwise ", "help plan": "--time-limit", "version": "termwise "} {
		got := termwise(t, strings.Fields(flags)...)
		assert.Equal(t, outcome{exitDone, got.stdout, ""}, got)
		assert.Contains(t, got.stdout, want)
	}
}

func TestAnExportReadsAsWhatWasImported(t *testing.T) {
	data, workbook := t.TempDir(), filepath.Join(t.TempDir(), "out.xlsx")
	imported := decoded[app.ImportReport](t, termwise(t, "import", demoCatalog, "--programs", demoPrograms, "--data", data, "--json"))
	assert.Equal(t, app.ImportReport{ID: imported.ID, Name: "examples", Version: 1, Courses: 122, Programs: 4, Findings: imported.Findings}, imported)

	require.Equal(t, outcome{}, termwise(t, "export", "--data", data, "-o", workbook))
	assert.Equal(t, termwise(t, "check", demoCatalog, "--programs", demoPrograms, "--json"), termwise(t, "check", workbook, "--json"))
	csv := written(t, "out.csv", termwise(t, "export", "Examples", "--data", data).stdout)
	assert.Equal(t, termwise(t, "check", demoCatalog, "--json"), termwise(t, "check", csv, "--json"))

	mine := written(t, "mine.csv", "my own work")
	assert.Contains(t, termwise(t, "export", "--data", data, "-o", mine).stderr, "--force")
	kept, err := os.ReadFile(mine)
	require.NoError(t, err)
	assert.Equal(t, "my own work", string(kept))
}

func TestCatalogsImportedFromTheirOwnFoldersStayApart(t *testing.T) {
	data := t.TempDir()
	for _, college := range []string{"Hill", "Valley"} {
		folder := filepath.Join(t.TempDir(), college)
		require.NoError(t, os.Mkdir(folder, 0o700))
		t.Chdir(folder)
		require.NoError(t, os.WriteFile("catalog.csv", []byte("code\nA 1"), 0o600))
		imported := decoded[app.ImportReport](t, termwise(t, "import", "catalog.csv", "--data", data, "--json"))
		assert.Equal(t, college, imported.Name)
		assert.Equal(t, 1, imported.Version)
	}
}

func TestANextVersionKeepsProgramsAndCorrections(t *testing.T) {
	const courses = "code,prerequisites\nA 1,\nB 1,\nC 1,A 1 and B 1\n"
	data := t.TempDir()
	staff := webtest.NewSite(t, data).Member(t, "registrar", store.Staff)
	preview := staff.Upload("/imports", courses, "program,requirement,rule\nMajor,Core,C 1")
	preview = staff.Post(preview.Path+"/rule", "code", "C 1", "rule", "A 1 or B 1")
	staff.Post(staff.Post(preview.Path+"/confirm", "name", "College").Path + "/publish")

	next := decoded[app.ImportReport](t, termwise(t, "import", written(t, "c.csv", courses+"D 1,"), "--name", "College", "--data", data, "--json"))
	assert.Equal(t, []int{2, 4, 1}, []int{next.Version, next.Courses, next.Programs})
	assert.Contains(t, termwise(t, "export", "--data", data).stdout, "A 1 or B 1")
}

func TestExplainOffersAWayToAPlan(t *testing.T) {
	file := written(t, "c.csv", "code,credits\nBIG 1,20")
	got := termwise(t, "plan", file, "--max-credits", "18", "--explain", "--json")
	assert.Equal(t, exitNo, got.exit)
	assert.Equal(t, "20", decoded[app.PlanReport](t, got).Explanation.Remedies[0].Request.MaxCredits.String())
	assert.Contains(t, termwise(t, "plan", file, "--max-credits", "18", "--explain").stdout, "Each of these gives a plan")
}

func TestOtherPlansAreListed(t *testing.T) {
	args := []string{"plan", written(t, "c.csv", "code\nA 1\nB 1"), "--goal", "A 1 or B 1", "--others", "3"}
	assert.Contains(t, termwise(t, args...).stdout, "Other plan 1: 1 term")
	report := decoded[app.PlanReport](t, termwise(t, append(args, "--json")...))
	require.Len(t, report.Others, 1)
	assert.NotEqual(t, report.Terms, report.Others[0].Terms)
}

func TestGraph(t *testing.T) {
	assert.Contains(t, termwise(t, "graph", demoCatalog, "--subject", "cs").stdout, ">Data Structures</text>")
	assert.Contains(t, termwise(t, "graph", demoCatalog, "--programs", demoPrograms, "--of", "Data Science minor", "--format", "dot").stdout, `"STAT 320\n`)
	assert.Contains(t, termwise(t, "graph", demoCatalog, "--programs", demoPrograms, "--request", demoRequest).stdout, ">Fall 2027</text>")
	assert.Contains(t, termwise(t, "graph", demoCatalog, "--course", "CS 2O1").stderr, `did you mean "CS 201"`)
}

func TestABriefReasonIsFollowedByItsFacts(t *testing.T) {
	chain := "code,prerequisites\nA 1,"
	for n := 2; n <= 12; n++ {
		chain += "\nA " + strconv.Itoa(n) + ",A " + strconv.Itoa(n-1)
	}
	file := written(t, "c.csv", chain)
	assert.Contains(t, termwise(t, "plan", file, "--goal", "A 12", "--terms", "11").stdout, "  A 7 needs A 6 first.\n")
	assert.NotContains(t, termwise(t, "plan", file, "--goal", "A 2", "--terms", "1").stdout, "cannot all hold")
}
