package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"termwise/internal/planner/plan"
	"termwise/internal/planner/plan/plantest"
)

func TestReadRequestAsPeopleSaveIt(t *testing.T) {
	const text = "{\r\n\"ID\": 7, \"completed\": [\"A 1\", {\"code\": \"B 1\", \"grade\": 75}], \"avoid\": null}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{text, "\uFEFF" + text, wide} {
		request, err := plan.ReadRequest([]byte(saved))
		require.NoError(t, err)
		assert.Equal(t, plan.Request{ID: "7", Completed: []plan.Completed{{Code: "A 1"}, {Code: "B 1", Grade: "75"}}}, request)
	}
}

func TestBadRequestsNameThePlaceAndTheCause(t *testing.T) {
	cat := college(t)
	for text, want := range map[string]string{
		``:                                           "it is empty",
		"{\n\"goal\": \"all\",\n}":                   "line 3, column 1: this is not JSON",
		`["A 1"]`:                                    "expected an object",
		"{\"goal\":\"\xe9\"}":                        "not UTF-8",
		`{"max_credit":12}`:                          `max_credit: there is no such key; did you mean "max_credits"?`,
		`{"goal":"A 1","goal":"A 2"}`:                "goal: the key is given twice",
		`{"avoid":"A 1"}`:                            "avoid: expected a list in [ ] but found text",
		`{"terms":2.5}`:                              "terms: expected a whole number but found 2.5",
		`{"max_credits":-1}`:                         "max_credits: -1 credits is below zero",
		`{"completed":["A 1",{"cod":"B 1"}]}`:        `completed: entry 2: cod: there is no such key; did you mean "code"?`,
		`{"completed":[{"grade":"A"}]}`:              "completed: a course has no code",
		`{"goal":"A 11"}`:                            `goal: the catalog has no course "A 11"; did you mean "A 1"?`,
		`{"terms":401}`:                              "terms: 401 is outside the limit",
		`{"pinned":{"A 1":"Spring 2027"}}`:           "before the plan starts",
		`{"pinned":{"A 1":"Summer 2028"}}`:           "not among those studied",
		`{"credits":{"TH 2":5}}`:                     "credits: TH 2 is worth 1-4 credits, not 5",
		`{"min_credits":20}`:                         "min_credits: 20 is more than the cap of 18 credits",
		`{"minimize":["changes"]}`:                   `minimize: "changes" is not a measure`,
		`{"granted":["Fit"],"denied":["fit"]}`:       "both granted and denied",
		`{"term_credits":{"Michaelmas":3}}`:          "term_credits: \"Michaelmas\" is neither",
		`{"programs":["P"]}`:                         "no programs file",
		`{"completed":[{"code":"A 1","grade":"?"}]}`: "which this catalog does not know",
	} {
		request, err := plan.ReadRequest([]byte(text))
		if err == nil {
			_, err = plan.NewCase(cat, request, plantest.Today)
		}
		assert.ErrorContains(t, err, want, text)
	}
}

func TestBadSchedulesNameThePlaceAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                                    `there is no "terms" list`,
		`{"terms":[["A 1"]]}`:                   "line 1, column 11: expected an object in { } but found a list",
		`{"terms":[{"courses":[{"id":"A"}]}]}`:  `term 1, course 1 has no "code"`,
		`{"format":"other/2","terms":[]}`:       `format: "other/2" is not`,
		`{"terms":[],"request":{"gaol":"all"}}`: `did you mean "goal"?`,
	} {
		_, err := plan.ReadSchedule([]byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}
