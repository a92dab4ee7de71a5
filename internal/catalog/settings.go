package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Settings are an institution's customs. Requests inherit them.
type Settings struct {
	// Seasons are those that students usually study in, in calendar order.
	Seasons     []Season          `json:"seasons"`
	SeasonNames map[Season]string `json:"season_names,omitempty"`
	// Cap is the most credits usually allowed in a term.
	Cap    credit.Amount `json:"cap"`
	Grades Grades        `json:"grades"`
	// UnstatedIsNever makes an empty "offered" mean never, and not every term.
	UnstatedIsNever bool `json:"unstated_is_never,omitempty"`
	// Meanings give conditions a rule that can be checked. The keys are from [ConditionKey].
	Meanings map[string]*rule.Rule `json:"meanings,omitempty"`
	// Quarters scales complexity by two thirds, as Curricular Analytics does for a quarter system.
	Quarters bool `json:"quarters,omitempty"`
}

// ConditionKey is the form in which quoted conditions are compared.
func ConditionKey(text string) string {
	return strings.ToLower(rule.Condition(strings.Trim(text, `". `)).Text)
}

// InferSettings guesses an institution's customs from its courses.
func InferSettings(courses []Course) Settings {
	settings := Settings{Seasons: []Season{Spring, Fall}, Cap: 18 * credit.One, Grades: DefaultGrades()}
	stated, inWinter := 0, 0
	var commonest credit.Amount
	tally := map[credit.Amount]int{}
	for i := range courses {
		course := &courses[i]
		if course.Offered.Stated() {
			stated++
		}
		if slices.ContainsFunc(course.Offered.In, func(w Window) bool { return w.Season == Winter }) {
			inWinter++
		}
		value := course.Credits.Min
		if tally[value]++; tally[value] > tally[commonest] || tally[value] == tally[commonest] && value < commonest {
			commonest = value
		}
	}
	if inWinter > 0 && inWinter*10 >= stated {
		settings.Seasons = []Season{Winter, Spring, Fall}
	}
	if commonest > 6*credit.One {
		settings.Cap = min(4*commonest, credit.Max)
	}
	return settings
}

// Validate says what is wrong with settings that a person or a file gave.
func (s *Settings) Validate() error {
	if len(s.Seasons) == 0 {
		return errors.New("students must study in at least one season")
	}
	for i, season := range s.Seasons {
		if season > Fall || i > 0 && season <= s.Seasons[i-1] {
			return errors.New("the seasons must be in the order Winter, Spring, Summer, Fall")
		}
	}
	for _, season := range Seasons {
		if read, err := s.ParseSeason(s.SeasonName(season)); err != nil || read != season {
			return fmt.Errorf("the name %q does not tell %s from the other seasons", s.SeasonName(season), season)
		}
	}
	if s.Cap <= 0 || s.Cap > credit.Max {
		return errors.New("the usual cap must be above 0 and within the limit of 100,000 credits")
	}
	return nil
}
