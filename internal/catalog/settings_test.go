package catalog_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/sheet/sheettest"
)

func TestInferredSettings(t *testing.T) {
	courses := func(count int, credits credit.Amount, seasons ...catalog.Season) []catalog.Course {
		course := catalog.Course{Credits: credit.Exactly(credits * credit.One)}
		for _, season := range seasons {
			course.Offered.In = append(course.Offered.In, catalog.Window{Season: season})
		}
		return slices.Repeat([]catalog.Course{course}, count)
	}
	tenth := catalog.InferSettings(slices.Concat(courses(1, 6, catalog.Winter), courses(9, 6, catalog.Fall), courses(5, 12)))
	assert.Equal(t, []catalog.Season{catalog.Winter, catalog.Spring, catalog.Fall}, tenth.Seasons)
	assert.Equal(t, 18*credit.One, tenth.Cap)

	less := catalog.InferSettings(slices.Concat(courses(1, 3, catalog.Winter), courses(10, 12, catalog.Fall)))
	assert.Equal(t, []catalog.Season{catalog.Spring, catalog.Fall}, less.Seasons)
	assert.Equal(t, 48*credit.One, less.Cap)
}

func TestSettingsSurviveJSON(t *testing.T) {
	settings := catalog.InferSettings(nil)
	settings.SeasonNames = map[catalog.Season]string{catalog.Fall: "T3"}
	settings.Meanings = map[string]*rule.Rule{catalog.ConditionKey(`"Junior  standing".`): rule.Course("A 1")}
	data, err := json.Marshal(settings)
	require.NoError(t, err)
	var read catalog.Settings
	require.NoError(t, json.Unmarshal(data, &read))
	assert.Equal(t, settings, read)
	assert.Contains(t, read.Meanings, "junior standing")
	assert.NoError(t, read.Validate())
}

func TestValidateNamesWhatIsWrong(t *testing.T) {
	for want, spoil := range map[string]func(*catalog.Settings){
		"at least one season": func(s *catalog.Settings) { s.Seasons = nil },
		"in the order":        func(s *catalog.Settings) { slices.Reverse(s.Seasons) },
		"does not tell":       func(s *catalog.Settings) { s.SeasonNames = map[catalog.Season]string{catalog.Winter: "fall"} },
		"cap":                 func(s *catalog.Settings) { s.Cap = 0 },
	} {
		settings := catalog.InferSettings(nil)
		spoil(&settings)
		assert.ErrorContains(t, settings.Validate(), want)
	}
}

func TestTermsByLocalAndStandardNames(t *testing.T) {
	settings := catalog.Settings{SeasonNames: map[catalog.Season]string{catalog.Fall: "Semester 2"}}
	for _, text := range []string{"Semester 2 2027", "2027  semester 2", "fall 2027", "Autumn 2027", "Fall, 2027", "Semester2 2027", "2027-Fall"} {
		term, err := settings.ParseTerm(text)
		require.NoError(t, err, text)
		assert.Equal(t, "Semester 2 2027", settings.TermName(term))
	}
	for _, text := range []string{"", "Fall", "2027", "Fall 27", "Fall 2027 2028", "Fall 20271", "Monsoon 2027"} {
		_, err := settings.ParseTerm(text)
		assert.ErrorContains(t, err, `as in "Semester 2 2027"`, text)
	}
}

func TestTheNextTermFollowsTheCalendar(t *testing.T) {
	seasons := []catalog.Season{catalog.Spring, catalog.Fall}
	summer := catalog.Term{Season: catalog.Summer, Year: 2027}
	fall := summer.Next(seasons)
	assert.Equal(t, "Fall 2027", fall.String())
	assert.Equal(t, "Spring 2028", fall.Next(seasons).String())
	assert.Negative(t, fall.Compare(fall.Next(seasons)))
}

func TestWhenACourseRuns(t *testing.T) {
	cat := sheettest.Catalog(t, `
		code, offered
		A 1,
		A 2,  Fall odd years; Spring 2028
		A 3,  Fall; not Fall 2028
		A 4,  not Spring even years
		A 5,  never`)
	running := func(settings catalog.Settings, season catalog.Season, year int) (found []string) {
		for _, course := range cat.Courses {
			if settings.Runs(course.Offered, catalog.Term{Season: season, Year: year}) {
				found = append(found, course.Code)
			}
		}
		return found
	}
	assert.Equal(t, []string{"A 1", "A 2", "A 3", "A 4"}, running(cat.Settings, catalog.Fall, 2027))
	assert.Equal(t, []string{"A 1", "A 2"}, running(cat.Settings, catalog.Spring, 2028))
	assert.Equal(t, []string{"A 4"}, running(catalog.Settings{UnstatedIsNever: true}, catalog.Fall, 2028))
}

func TestGrades(t *testing.T) {
	grades := catalog.DefaultGrades()
	grades.PassMark = 50
	for grade, want := range map[string][2]bool{
		"": {true, true}, " ": {true, true}, "d−": {true, true}, "TR": {true, true}, "50": {true, true}, "72,5%": {true, true},
		"w": {false, true}, "49": {false, true}, "0": {false, true}, "HD": {false, false}, "NaN": {false, false},
	} {
		passes, known := grades.Passes(grade)
		assert.Equal(t, want, [2]bool{passes, known}, grade)
	}
	for pair, want := range map[[2]string][2]bool{
		{"C", "c"}: {true, true}, {"C-", "C"}: {false, true}, {"", "A"}: {true, true}, {"9", "55"}: {false, true},
		{"P", "C"}: {true, false}, {"70", "B"}: {true, false},
	} {
		reaches, sameScale := grades.Reaches(pair[0], pair[1])
		assert.Equal(t, want, [2]bool{reaches, sameScale}, pair)
	}
}

func TestANumberedSeasonMayBeSpeltOut(t *testing.T) {
	settings := catalog.Settings{SeasonNames: map[catalog.Season]string{catalog.Spring: "T1", catalog.Summer: "T2"}}
	term, err := settings.ParseTerm("Term 2, 2028")
	require.NoError(t, err)
	assert.Equal(t, catalog.Term{Season: catalog.Summer, Year: 2028}, term)
	_, err = settings.ParseTerm("Semester 2 2028")
	assert.Error(t, err)
}
