package app

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// maxSearchWords bounds the work of one search.
const maxSearchWords = 12

// Filter narrows a catalog's courses. Its zero value keeps them all.
type Filter struct {
	Text, Subject, Tag string
	Level, Layer       *int
	Season             *catalog.Season
	// OpenTo is the id of a plan whose student must be able to take the course in their first term.
	OpenTo string
}

// Facets are the values that a catalog's courses can be filtered by, in order.
type Facets struct {
	Subjects, Tags []string
	Levels         []int
	Seasons        []catalog.Season
}

// Matches are the courses that pass a filter, the closest to its text first. Nothing may modify them.
type Matches struct {
	Courses []catalog.ID
	Facets  Facets
	// Viewpoint is that of [Filter.OpenTo].
	Viewpoint
	// Nearest is a code that the text may be a slip for, where nothing matches.
	Nearest string
}

type searchIndex struct {
	Facets
	entries []searchEntry
	all     []catalog.ID
	// byStem lists the courses with a word, or a key, that begins with each stem.
	byStem map[string][]catalog.ID
}

const stemLength = 3

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' }

// stemOf is the start of a text, where that is all letters.
func stemOf(text string) (string, bool) {
	for at := range stemLength {
		if at == len(text) || !isLetter(text[at]) {
			return "", false
		}
	}
	return text[:stemLength], true
}

func (index *searchIndex) addStems(id catalog.ID, text string) {
	for at := range len(text) {
		if at > 0 && isLetter(text[at-1]) {
			continue
		}
		if stem, ok := stemOf(text[at:]); ok {
			if ids := index.byStem[stem]; len(ids) == 0 || ids[len(ids)-1] != id {
				index.byStem[stem] = append(ids, id)
			}
		}
	}
}

// candidates are, in order, the courses that some words could match. Only the first word says how a key begins.
func (index *searchIndex) candidates(words []string) []catalog.ID {
	if len(words) > 0 {
		if stem, ok := stemOf(words[0]); ok {
			return index.byStem[stem]
		}
	}
	return index.all
}

type searchEntry struct{ key, heading, everything string }

// searchable drops letter case and accents.
func searchable(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

func newSearchIndex(cat *catalog.Catalog) *searchIndex {
	index := &searchIndex{entries: make([]searchEntry, len(cat.Courses)), byStem: map[string][]catalog.ID{}}
	subjects, tags, levels, seasons := map[string]string{}, map[string]bool{}, map[int]bool{}, map[catalog.Season]bool{}
	for i := range cat.Courses {
		course := &cat.Courses[i]
		heading := searchable(course.Code + " " + course.Title + " " + strings.Join(course.SameAs, " "))
		everything := heading + " " + searchable(course.Description)
		index.entries[i] = searchEntry{rule.Key(course.Code), everything[:len(heading)], everything}
		index.all = append(index.all, catalog.ID(i))
		index.addStems(catalog.ID(i), everything)
		index.addStems(catalog.ID(i), searchable(index.entries[i].key))
		levels[course.Level()] = true
		if key := strings.ToUpper(course.Subject()); subjects[key] != key {
			subjects[key] = course.Subject() // of its spellings, the one in capitals is kept
		}
		for _, tag := range course.Tags {
			tags[tag] = true
		}
		for _, window := range course.Offered.In {
			seasons[window.Season] = true
		}
	}
	delete(subjects, "")
	index.Facets = Facets{
		slices.Sorted(maps.Values(subjects)), slices.Sorted(maps.Keys(tags)), slices.Sorted(maps.Keys(levels)), slices.Sorted(maps.Keys(seasons)),
	}
	return index
}

// The ways in which a course can match a text, closest first.
const (
	byWholeCode = iota
	byCode
	byHeading
	byDescription
	noMatch
)

func (e searchEntry) match(key string, words []string) int {
	holdsAll := func(text string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !beginsWord(text, word) })
	}
	switch {
	case e.key == key:
		return byWholeCode
	case strings.HasPrefix(e.key, key):
		return byCode
	case holdsAll(e.heading):
		return byHeading
	case holdsAll(e.everything):
		return byDescription
	}
	return noMatch
}

// beginsWord reports whether typed stands in the text other than straight after a letter, so that
// "art" does not find "earth". A number may follow a letter, as it does in "COMP1511".
func beginsWord(text, typed string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], typed)
		if at < 0 {
			return false
		}
		if from += at; from == 0 || !isLetter(text[from-1]) || !isLetter(typed[0]) {
			return true
		}
	}
}

// Search filters a catalog that the user has loaded.
func (a *App) Search(ctx context.Context, user *User, snap *Snapshot, filter Filter) (Matches, error) {
	viewpoint, err := a.viewpoint(ctx, user, snap, filter.OpenTo)
	if err != nil {
		return Matches{}, err
	}
	return promptly(ctx, a, "search courses", func(context.Context) (Matches, error) {
		index, key, words := snap.index(), rule.Key(filter.Text), strings.Fields(searchable(filter.Text))
		if filter == (Filter{}) {
			return Matches{Courses: index.all, Facets: index.Facets, Viewpoint: viewpoint}, nil
		}
		words = words[:min(len(words), maxSearchWords)]
		var ranked [noMatch][]catalog.ID
		for _, id := range index.candidates(words) {
			if !filter.keeps(snap, id) {
				continue
			}
			if rank := index.entries[id].match(key, words); rank != noMatch && (viewpoint.Student == nil || viewpoint.Student.CanStartWith(id)) {
				ranked[rank] = append(ranked[rank], id)
			}
		}
		matches := Matches{Courses: slices.Concat(ranked[:]...), Facets: index.Facets, Viewpoint: viewpoint}
		if _, exists := snap.Catalog.Lookup(key); len(matches.Courses) == 0 && key != "" && !exists {
			matches.Nearest = catalog.Nearest(key, snap.Catalog.Codes())
		}
		return matches, nil
	})
}

func (f Filter) keeps(snap *Snapshot, id catalog.ID) bool {
	course := snap.Catalog.Course(id)
	return (f.Subject == "" || strings.EqualFold(course.Subject(), f.Subject)) &&
		(f.Tag == "" || slices.Contains(course.Tags, f.Tag)) &&
		(f.Level == nil || course.Level() == *f.Level) &&
		(f.Layer == nil || snap.Report.Layer[id] == *f.Layer) &&
		(f.Season == nil || runsInSeason(snap.Catalog.Settings, course.Offered, *f.Season))
}

// runsInSeason reports whether a course runs in that season of any year.
func runsInSeason(settings catalog.Settings, offered catalog.Offering, season catalog.Season) bool {
	if len(offered.In) > 0 {
		return slices.ContainsFunc(offered.In, func(w catalog.Window) bool { return w.Season == season })
	}
	const unnamedYear = 1000
	return settings.Runs(offered, catalog.Term{Season: season, Year: unnamedYear}) ||
		settings.Runs(offered, catalog.Term{Season: season, Year: unnamedYear + 1})
}
