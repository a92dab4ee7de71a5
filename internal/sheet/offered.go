package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
)

var (
	seasonWords = wordsFor(map[catalog.Season]string{
		catalog.Fall:   "fall falls autumn fa fal fl f au aut michaelmas",
		catalog.Winter: "winter winters wi win wint wn w iap january jan intersession hilary lent",
		catalog.Spring: "spring springs sp spr spg s trinity easter",
		catalog.Summer: "summer summers su sum summ sm",
	})
	// ownNames are season words that an institution would want to see again on its plans.
	ownNames     = names("michaelmas hilary lent trinity easter")
	ordinalWords = wordsFor(map[int]string{1: "1 i one first", 2: "2 ii two second", 3: "3 iii three third", 4: "4 iv four fourth"})
	// periodWords come before a number. Each is given as it is written in a season's name.
	periodWords = wordsFor(map[string]string{
		"T": "t", "S": "s", "Q": "q", "Term ": "term terms", "Semester ": "semester semesters sem",
		"Trimester ": "trimester trimesters tri", "Quarter ": "quarter quarters", "Session ": "session sessions", "Period ": "period periods",
	})
	fillerWords = names("and or only in of the year years yr yrs numbered offered typically usually normally st nd rd th but also during")
	everyWords  = names("every each all any both always round yearly annually annual")
	vagueWords  = names("alternate alternating alternately other irregular irregularly occasionally occasional varies variable demand " +
		"needed periodically sometimes rarely infrequently biennially contact")

	offeredTokens = regexp.MustCompile(`\p{L}+|\d+|[;,/\n]`)
	seasonLetters = regexp.MustCompile(`^(f)?(w)?(sp?)?(su)?$`)
	neverOffered  = regexp.MustCompile(`^(?:no?|false|never(?: offered)?|(?:currently )?not (?:currently )?(?:offered|running)|` +
		`no longer offered|discontinued|inactive|retired)$`)
)

func wordsFor[T comparable](lists map[T]string) map[string]T {
	meanings := map[string]T{}
	for meaning, list := range lists {
		for _, word := range names(list) {
			meanings[word] = meaning
		}
	}
	return meanings
}

// numberedSeasons gives "T1, T2, T3" their places in the year, by how many there are.
var numberedSeasons = [...][]catalog.Season{
	2: {catalog.Spring, catalog.Fall},
	3: {catalog.Winter, catalog.Spring, catalog.Fall},
	4: catalog.Seasons[:],
}

// mention is a season as a cell names it: by its name, by its number, or as every season.
type mention struct {
	season  catalog.Season
	ordinal int
	every   bool
	name    string // the institution's own, if any
	years   catalog.Years
	not     bool
}

// offeredCell is one cell as read, before the catalog's seasons are known.
type offeredCell struct {
	mentions []mention
	never    bool
	doubt    string
	err      error
}

// namesSeason reports whether a cell is a season in any year, and not a bare number or one dated term.
func namesSeason(cell string) bool {
	read := readOffered(cell, nil)
	return read.err == nil && len(read.mentions) > 0 && !isDigits(cell) && !yearShape.MatchString(cell)
}

// readOffered reads "FA, SP", "fall only", "Spring odd years; not Spring 2031" or "Semester 1 and 2".
// Seasons are known by their local names first.
func readOffered(cell string, localNames map[catalog.Season]string) offeredCell {
	if yes, _ := readYesOrNo(cell); saysNothing(cell) || yes && !isDigits(cell) {
		return offeredCell{}
	}
	if neverOffered.MatchString(keyword(cell)) {
		return offeredCell{never: true}
	}
	p := offeredParser{text: clipped(cell), tokens: offeredTokens.FindAllString(folded(cell), -1)}
	for season, name := range localNames {
		p.localNames[season%4] = offeredTokens.FindAllString(folded(name), -1)
	}
	for len(p.tokens) > 0 {
		p.readToken()
	}
	p.endClause()
	if p.heldYears != catalog.EveryYear && len(p.mentions) == 0 {
		p.add(mention{every: true})
	}
	if len(p.mentions) == 0 && p.doubt == "" {
		p.reject()
	}
	return p.offeredCell
}

type offeredParser struct {
	offeredCell
	text       string
	tokens     []string
	localNames [len(catalog.Seasons)][]string

	period    string        // the last word such as "Semester "
	not       bool          // after "not", up to a semicolon
	heldYears catalog.Years // said before its season
	undated   int           // the first mention that a year would apply to
	clause    int           // the first mention since the last separator
	unknown   bool          // the clause has a word that was not understood
	vague     bool          // the clause says that the seasons vary
	everyWord bool
}

func (p *offeredParser) add(m mention) {
	if len(p.mentions) == p.clause {
		p.undated = p.clause
	}
	m.not, m.years = p.not, p.heldYears
	p.mentions = append(p.mentions, m)
}

func (p *offeredParser) readToken() {
	for season, name := range p.localNames {
		if len(name) > 0 && len(name) <= len(p.tokens) && slices.Equal(p.tokens[:len(name)], name) {
			p.tokens = p.tokens[len(name):]
			p.add(mention{season: catalog.Season(season)})
			return
		}
	}
	word := p.tokens[0]
	p.tokens = p.tokens[1:]
	beforeNumber := len(p.tokens) > 0 && ordinalWords[p.tokens[0]] > 0
	season, isSeason := seasonWords[word]
	switch {
	case strings.ContainsAny(word, ";,/\n"):
		p.endClause()
		p.not = p.not && (word == "," || word == "/")
	case periodWords[word] != "" && (beforeNumber || !isSeason):
		p.period = periodWords[word]
	case isSeason:
		m := mention{season: season}
		if slices.Contains(ownNames, word) {
			m.name = strings.ToUpper(word[:1]) + word[1:]
		}
		p.add(m)
		if beforeNumber { // "Summer II" is a part of the summer
			p.tokens = p.tokens[1:]
		}
	case ordinalWords[word] > 0:
		p.add(mention{ordinal: ordinalWords[word], name: p.period})
	default:
		p.readQualifier(word)
	}
}

func (p *offeredParser) readQualifier(word string) {
	switch {
	case word == "odd":
		p.date(catalog.OddYears)
	case word == "even":
		p.date(catalog.EvenYears)
	case len(word) == 4 && isDigits(word) && word[0] != '0':
		year, _ := strconv.Atoi(word)
		p.date(catalog.Years(year))
	case word == "not" || word == "except":
		p.not, p.everyWord, p.undated = true, false, len(p.mentions)
	case slices.Contains(everyWords, word):
		p.everyWord = true
	case slices.Contains(vagueWords, word):
		p.vague = true
	case seasonLetters.MatchString(word): // "FWS"
		for _, letters := range seasonLetters.FindStringSubmatch(word)[1:] {
			if letters != "" {
				p.add(mention{season: seasonWords[letters]})
			}
		}
	case !slices.Contains(fillerWords, word):
		p.unknown = true
	}
}

// date gives years to the seasons just named, or else to those that follow.
func (p *offeredParser) date(years catalog.Years) {
	named := p.mentions[p.undated:]
	switch last := len(p.mentions) - 1; {
	case len(named) > 0 && named[0].years == catalog.EveryYear:
		for i := range named {
			named[i].years = years
		}
	case last >= 0 && len(named) == 0 && p.mentions[last].not == p.not && !p.seasonFollows(): // "Fall 2027, 2029"
		again := p.mentions[last]
		again.years = years
		p.mentions = append(p.mentions, again)
	default:
		p.heldYears = years
	}
	p.undated = len(p.mentions)
}

func (p *offeredParser) seasonFollows() bool {
	for _, word := range p.tokens {
		if !slices.Contains(fillerWords, word) {
			_, isSeason := seasonWords[word]
			return isSeason || periodWords[word] != ""
		}
	}
	return false
}

func (p *offeredParser) endClause() {
	named := len(p.mentions) > p.clause
	switch {
	case p.vague || p.unknown && (named || p.heldYears != catalog.EveryYear):
		p.doubt = fmt.Sprintf("%q does not say exactly when it runs", p.text)
		p.heldYears = catalog.EveryYear
	case p.unknown:
		p.reject()
	case !named && (p.everyWord && len(p.mentions) == 0 || p.not && p.heldYears != catalog.EveryYear):
		p.add(mention{every: true})
	}
	if len(p.mentions) > p.clause {
		p.heldYears = catalog.EveryYear
	}
	p.clause, p.unknown, p.vague, p.everyWord = len(p.mentions), false, false, false
}

func (p *offeredParser) reject() {
	p.err = fmt.Errorf(`%q does not name seasons: write them as in "Fall; Spring odd years", or "never"`, p.text)
}

// offerings reads the "offered" cells of one catalog, each different text once.
type offerings struct {
	cells map[string]offeredCell
	// numbered are the seasons that the file knows by number, and names what it calls any season.
	numbered []catalog.Season
	names    map[catalog.Season]string
}

func newOfferings(texts []string, localNames map[catalog.Season]string) *offerings {
	o := &offerings{cells: map[string]offeredCell{}, names: map[catalog.Season]string{}}
	highest, period := 0, ""
	for _, text := range texts {
		if _, seen := o.cells[text]; seen {
			continue
		}
		cell := readOffered(text, localNames)
		o.cells[text] = cell
		if cell.err != nil {
			continue
		}
		for _, m := range cell.mentions {
			if m.ordinal > 0 {
				highest, period = max(highest, m.ordinal, 2), cmp.Or(period, m.name)
			} else if m.name != "" {
				o.names[m.season] = m.name
			}
		}
	}
	o.numbered = numberedSeasons[highest]
	for i, season := range o.numbered {
		o.names[season] = cmp.Or(period, "Term ") + strconv.Itoa(i+1)
	}
	return o
}

// offering gives a cell its meaning. "Every term" is the usual seasons and the summer.
func (o *offerings) offering(text string, usual []catalog.Season) catalog.Offering {
	cell := o.cells[text]
	offering := catalog.Offering{Never: cell.never}
	if cell.err != nil {
		return offering
	}
	for _, m := range cell.mentions {
		windows := &offering.In
		if m.not {
			windows = &offering.NotIn
		}
		if m.ordinal > 0 {
			m.season = o.numbered[m.ordinal-1]
		}
		for _, season := range catalog.Seasons {
			named := season == m.season
			if m.every {
				named = season == catalog.Summer || slices.Contains(usual, season)
			}
			if window := (catalog.Window{Season: season, Years: m.years}); named && !slices.Contains(*windows, window) {
				*windows = append(*windows, window)
			}
		}
	}
	return offering
}
