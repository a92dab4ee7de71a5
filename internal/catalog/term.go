package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"termwise/internal/catalog/rule"
)

// Season is a part of the year. The values are in calendar order.
type Season uint8

// The seasons.
const (
	Winter Season = iota
	Spring
	Summer
	Fall
)

// Seasons lists every season in calendar order.
var Seasons = [...]Season{Winter, Spring, Summer, Fall}

func (s Season) String() string { return [...]string{"Winter", "Spring", "Summer", "Fall"}[s] }

// MarshalText writes the season's standard name.
func (s Season) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a season's standard name.
func (s *Season) UnmarshalText(text []byte) (err error) {
	*s, err = Settings{}.ParseSeason(string(text))
	return err
}

// Term is a season of one year.
type Term struct {
	Season Season
	Year   int
}

func (t Term) String() string { return Settings{}.TermName(t) }

// Compare orders terms by the calendar.
func (t Term) Compare(other Term) int {
	return cmp.Or(cmp.Compare(t.Year, other.Year), cmp.Compare(t.Season, other.Season))
}

// Next is the first term after this one in one of the seasons, which are in calendar order.
func (t Term) Next(seasons []Season) Term {
	for _, season := range seasons {
		if season > t.Season {
			return Term{season, t.Year}
		}
	}
	return Term{seasons[0], t.Year + 1}
}

// SeasonName is what this institution calls the season.
func (s Settings) SeasonName(season Season) string {
	return cmp.Or(s.SeasonNames[season], season.String())
}

// TermName is what this institution calls the term: "Fall 2027", "T1 2027".
func (s Settings) TermName(t Term) string { return s.SeasonName(t.Season) + " " + strconv.Itoa(t.Year) }

// ParseSeason reads a season by its local or its standard name, in any letter case and spacing.
func (s Settings) ParseSeason(text string) (Season, error) {
	name := rule.Key(text)
	for _, season := range Seasons {
		if name == rule.Key(s.SeasonName(season)) {
			return season, nil
		}
	}
	for _, season := range Seasons {
		if strings.EqualFold(name, season.String()) || season == Fall && strings.EqualFold(name, "Autumn") {
			return season, nil
		}
	}
	short := initialAndNumber(name)
	for _, season := range Seasons {
		if short != "" && short == initialAndNumber(rule.Key(s.SeasonNames[season])) {
			return season, nil
		}
	}
	return 0, fmt.Errorf("%q is not a season: use %s, %s, %s or %s", text,
		s.SeasonName(Winter), s.SeasonName(Spring), s.SeasonName(Summer), s.SeasonName(Fall))
}

var numberedSeason = regexp.MustCompile(`^(?:(T)(?:ERM|RIMESTER)?|(S)(?:EM|EMESTER)?|(Q)(?:UARTER)?)(\d)$`)

// initialAndNumber makes "T2" of the key of "Term 2", and "" of any name that is not of that kind.
func initialAndNumber(key string) string {
	if parts := numberedSeason.FindStringSubmatch(key); parts != nil {
		return strings.Join(parts[1:], "")
	}
	return ""
}

// ParseTerm reads a season and a four-digit year, in either order.
func (s Settings) ParseTerm(text string) (Term, error) {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '-' })
	for i, word := range words {
		year, err := strconv.Atoi(word)
		if err != nil || year < 1000 || year > 9999 {
			continue
		}
		if season, err := s.ParseSeason(strings.Join(words[:i], " ") + " " + strings.Join(words[i+1:], " ")); err == nil {
			return Term{season, year}, nil
		}
	}
	return Term{}, fmt.Errorf("%q is not a term: write a season and a year, as in %q", text, s.TermName(Term{Fall, 2027}))
}
