package web

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
)

const mostSuggestions = 25

// settingsForm is a catalog's settings as text, so that it can be shown again as it was typed.
type settingsForm struct {
	Seasons     []string `form:"season"`
	SeasonNames []string `form:"season_name"` // in calendar order
	Cap         string   `form:"cap"`
	Unstated    string   `form:"unstated"`
	Ranked      string   `form:"ranked"`
	Pass        string   `form:"pass"`
	Fail        string   `form:"fail"`
	PassMark    string   `form:"pass_mark"`
	// Conditions and Meanings pair up. Used holds the positions of the pairs that apply.
	Conditions []string `form:"condition"`
	Meanings   []string `form:"meaning"`
	Used       []int    `form:"use"`
}

func newSettingsForm(settings catalog.Settings, suggestions []prose.Suggestion) *settingsForm {
	grades := settings.Grades
	f := &settingsForm{
		Cap:    settings.Cap.String(),
		Ranked: strings.Join(grades.Ranked, " "), Pass: strings.Join(grades.Pass, " "), Fail: strings.Join(grades.Fail, " "),
		PassMark: strconv.FormatFloat(grades.PassMark, 'f', -1, 64),
	}
	if settings.UnstatedIsNever {
		f.Unstated = "never"
	}
	for _, season := range settings.Seasons {
		f.Seasons = append(f.Seasons, season.String())
	}
	for _, season := range catalog.Seasons {
		f.SeasonNames = append(f.SeasonNames, settings.SeasonNames[season])
	}
	for i, condition := range slices.Sorted(maps.Keys(settings.Meanings)) {
		f.Used = append(f.Used, i)
		f.Conditions, f.Meanings = append(f.Conditions, condition), append(f.Meanings, settings.Meanings[condition].String())
	}
	for _, suggestion := range first(suggestions, mostSuggestions) {
		if settings.Meanings[suggestion.Condition] == nil {
			f.Conditions, f.Meanings = append(f.Conditions, suggestion.Condition), append(f.Meanings, suggestion.Meaning.String())
		}
	}
	f.Used = append(f.Used, len(f.Conditions))
	f.Conditions, f.Meanings = append(f.Conditions, ""), append(f.Meanings, "")
	return f
}

// itemAt is an item of a list that a form may have cut short.
func itemAt(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return strings.TrimSpace(list[i])
}

// decimal allows a decimal comma.
func decimal(typed string) string { return strings.Replace(strings.TrimSpace(typed), ",", ".", 1) }

func (f *settingsForm) settings(cat *catalog.Catalog) (catalog.Settings, error) {
	settings := catalog.Settings{UnstatedIsNever: f.Unstated == "never", Quarters: cat.Settings.Quarters, SeasonNames: map[catalog.Season]string{}}
	for i, season := range catalog.Seasons {
		if slices.Contains(f.Seasons, season.String()) {
			settings.Seasons = append(settings.Seasons, season)
		}
		if name := strings.Join(strings.Fields(itemAt(f.SeasonNames, i)), " "); name != "" {
			settings.SeasonNames[season] = name
		}
	}
	var err error
	if settings.Cap, err = parseCredits(f.Cap); err != nil {
		return settings, invalid("The usual limit: %v", err)
	}
	if err := settings.Validate(); err != nil {
		return settings, invalid("%v", err)
	}
	if settings.Grades, err = f.grades(); err != nil {
		return settings, err
	}
	settings.Meanings, err = f.meanings(cat)
	return settings, err
}

func (f *settingsForm) grades() (catalog.Grades, error) {
	list := func(text string) []string { return items(strings.ToUpper(text), " ,;") }
	grades := catalog.Grades{Ranked: list(f.Ranked), Pass: list(f.Pass), Fail: list(f.Fail)}
	for _, grade := range grades.Fail {
		if slices.Contains(grades.Ranked, grade) || slices.Contains(grades.Pass, grade) {
			return grades, invalid("The grade %s is listed as both passing and failing.", grade)
		}
	}
	if typed := decimal(f.PassMark); typed != "" {
		mark, err := credit.Parse(typed)
		if err != nil {
			return grades, invalid("The lowest passing mark must be a number, not %q.", f.PassMark)
		}
		grades.PassMark = mark.Float()
	}
	return grades, nil
}

func (f *settingsForm) meanings(cat *catalog.Catalog) (map[string]*rule.Rule, error) {
	meanings := map[string]*rule.Rule{}
	for _, i := range f.Used {
		condition, text := itemAt(f.Conditions, i), itemAt(f.Meanings, i)
		if condition == "" && text == "" {
			continue
		}
		meaning, err := rule.Parse(text)
		if err != nil {
			return nil, invalid("The meaning of %q: %v", condition, err)
		}
		if condition == "" || meaning == nil {
			return nil, invalid("Give both a condition and its meaning for %q.", condition+text)
		}
		for leaf := range meaning.Leaves() {
			if _, ok := cat.Lookup(leaf.Code); leaf.Kind == rule.KindCourse && !ok {
				return nil, invalid("The meaning of %q names %q, which is neither a course nor an amount such as “60 credits”.", condition, leaf.Code)
			}
		}
		meanings[catalog.ConditionKey(condition)] = meaning
	}
	return meanings, nil
}
