package sheet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
	"termwise/internal/sched"
)

// batchSize is how many courses one task of the pipeline reads.
const batchSize = 256

var defaultCredits = credit.Exactly(3 * credit.One)

// builder turns entries into courses. Batches of them are read side by side, each into its own places.
type builder struct {
	*gathering
	courses     []catalog.Course
	prose       *prose.Reader
	offered     []string // each course's cell
	offerings   *offerings
	corrections map[string][]Correction // by key
}

// remarks are what reading a batch of courses found.
type remarks struct {
	courses   int
	findings  []catalog.Finding
	doubts    map[string][]string
	noCredits []string
}

func build(ctx context.Context, g *gathering, options Options) (*Import, error) {
	settings, err := g.statedSettings(options)
	if err != nil {
		return nil, err
	}
	b := newBuilder(g, settings, options.Corrections)
	result := &Import{Layout: g.layout, Doubts: map[string][]string{}}
	result.Findings = g.findings
	var noCredits []string
	done := 0
	err = b.readBatches(ctx, func(found remarks) {
		result.Findings, noCredits = append(result.Findings, found.findings...), append(noCredits, found.noCredits...)
		maps.Copy(result.Doubts, found.doubts)
		if done += found.courses; options.Progress != nil {
			options.Progress(done, len(b.courses))
		}
	})
	if err != nil {
		return nil, err
	}
	result.Courses = b.courses
	result.Settings = b.settle(settings)
	if !g.entries[0].header.has(NotAfter) { // a file with both columns has told the two kinds apart
		result.settleExclusions()
	}
	if options.AddMissing || g.layout == EdgeList {
		noCredits = append(noCredits, result.addMissing()...)
	}
	if len(result.Courses) > catalog.MaxCourses {
		return nil, &Error{File: g.entries[0].header.name(), Cause: tooManyCourses}
	}
	slices.SortStableFunc(result.Findings, func(a, b catalog.Finding) int { return cmp.Compare(a.Row, b.Row) })
	result.noteDefaultCredits(noCredits)
	return result, nil
}

// statedSettings are those of the options, or else those that an export carries, or nil.
func (g *gathering) statedSettings(options Options) (*catalog.Settings, error) {
	if options.Settings != nil {
		if err := options.Settings.Validate(); err != nil {
			return nil, &Error{Cause: "settings: " + err.Error()}
		}
		return options.Settings, nil
	}
	for _, e := range g.entries {
		if cell := e.cell(Settings); cell != "" {
			var settings catalog.Settings
			if err := cmp.Or(json.Unmarshal([]byte(cell), &settings), settings.Validate()); err != nil {
				return nil, e.header.errorAt(e.row, Settings, "the settings cannot be read, so empty this cell: "+err.Error())
			}
			return &settings, nil
		}
	}
	return nil, nil
}

func newBuilder(g *gathering, settings *catalog.Settings, corrections []Correction) *builder {
	b := &builder{gathering: g, courses: make([]catalog.Course, len(g.entries)), offered: make([]string, len(g.entries)),
		corrections: map[string][]Correction{}}
	for _, correction := range corrections {
		key := rule.Key(correction.Course)
		b.corrections[key] = append(b.corrections[key], correction)
	}
	for i, e := range g.entries {
		b.courses[i] = catalog.Course{Code: e.code, Title: oneLine(unescaped(e.cell(Title))), Row: e.number}
		if cell := e.cell(SameAs); !saysNothing(cell) {
			b.courses[i].SameAs = splitList(cell) // for the prose reader, which then reads the cell with more care
		}
		b.courses[i].Antirequisites = splitList(e.cell(Antirequisites)) // likewise
		b.courses[i].Credits, _, _ = readCredits(e.cell(Credits))
		b.offered[i] = e.header.offeredIn(e.row)
	}
	var localNames map[catalog.Season]string
	if settings != nil {
		localNames = settings.SeasonNames
	}
	b.prose, b.offerings = prose.NewReader(b.courses), newOfferings(b.offered, localNames)
	return b
}

func (b *builder) readBatches(ctx context.Context, collect func(remarks)) error {
	next := 0
	return sched.Pipeline[int, remarks]{
		Read: func(context.Context) (first int, err error) {
			if first, next = next, next+batchSize; first >= len(b.entries) {
				return 0, io.EOF
			}
			return first, nil
		},
		Work: func(_ context.Context, first int) (remarks, error) { return b.readBatch(first) },
		Write: func(_ context.Context, found remarks) error {
			collect(found)
			return nil
		},
	}.Run(ctx, nil)
}

func (b *builder) readBatch(first int) (remarks, error) {
	found := remarks{courses: min(batchSize, len(b.entries)-first), doubts: map[string][]string{}}
	for i := first; i < first+found.courses; i++ {
		if err := b.readCourse(i, &found); err != nil {
			return found, err
		}
	}
	return found, nil
}

func (b *builder) readCourse(i int, found *remarks) error {
	e, course := b.entries[i], &b.courses[i]
	course.Description, course.ExternalID = unescaped(e.cell(Description)), e.cell(ExternalID)
	if cell := strings.Join(e.cellsOf(Tags), ";"); !saysNothing(cell) {
		course.Tags = distinct(splitList(cell))
	}
	doubts, err := b.readRequisites(e, course)
	if err != nil {
		return err
	}
	offered := b.offerings.cells[b.offered[i]]
	if offered.doubt != "" {
		doubts = append(doubts, offered.doubt+".")
	}
	if yes, _ := readYesOrNo(e.cell(Repeat)); yes && !isDigits(e.cell(Repeat)) {
		doubts = append(doubts, "It can be repeated, but the file does not say how often, so it is planned once.")
	}
	if len(doubts) > 0 {
		found.doubts[e.code] = doubts
		found.findings = append(found.findings, catalog.NewFinding(catalog.UnreadText, e.number, e.code+": "+strings.Join(doubts, " "), e.code))
	}
	if e.fault != nil {
		course.Broken, found.findings = true, append(found.findings, *e.fault)
	}
	if problem := e.cell(Problem); problem != "" {
		course.Broken = true
		found.findings = append(found.findings, catalog.NewFinding(catalog.BadValue, e.number, strings.TrimSuffix(problem, clearProblem)+clearProblem, e.code))
	}
	for _, cell := range []struct {
		field Field
		err   error
	}{
		{Credits, e.readCredits(course, found)},
		{Offered, offered.err},
		{Repeat, e.readRepeat(course)},
		{Length, e.readLength(course)},
	} {
		if cell.err == nil {
			continue
		}
		if _, pastLimit := errors.AsType[limitError](cell.err); pastLimit {
			return e.header.errorAt(e.row, cell.field, cell.err.Error())
		}
		course.Broken = true
		found.findings = append(found.findings, catalog.NewFinding(catalog.BadValue, e.number,
			fmt.Sprintf("%s, column %s: %v", e.code, e.header.title(cell.field), cell.err), e.code))
	}
	return nil
}

// clearProblem follows an error that an export carried, since mending the cell does not clear it.
const clearProblem = " (once that is mended, empty the column " + string(Problem) + ")"

func (e *entry) readCredits(course *catalog.Course, found *remarks) error {
	course.Credits = defaultCredits
	credits, given, err := readCredits(e.cell(Credits))
	most, mostGiven, mostErr := readCredits(e.cell(MaxCredits))
	switch {
	case err != nil || mostErr != nil:
		return cmp.Or(err, mostErr)
	case given:
		course.Credits = credit.Range{Min: credits.Min, Max: max(credits.Max, most.Max)}
	case mostGiven:
		course.Credits = most
	default:
		found.noCredits = append(found.noCredits, e.code)
	}
	return nil
}

func (e *entry) readRepeat(course *catalog.Course) (err error) {
	if isYesOrNo(e.cell(Repeat)) {
		course.Repeat = 1
		return nil
	}
	course.Repeat, err = readCount(e.cell(Repeat))
	return err
}

func (e *entry) readLength(course *catalog.Course) (err error) {
	course.Length, err = readLength(e.cell(Length))
	return err
}

func readLength(cell string) (int, error) {
	length, err := readCount(cell)
	if length > catalog.MaxTerms {
		return length, limitError(fmt.Sprintf("%d is past the limit of %d terms", length, catalog.MaxTerms))
	}
	return length, err
}

// settle gives the courses their offerings, and returns the stated settings or else the inferred ones.
func (b *builder) settle(stated *catalog.Settings) catalog.Settings {
	offer := func(usual []catalog.Season) {
		read := make(map[string]catalog.Offering, len(b.offerings.cells))
		for text := range b.offerings.cells {
			read[text] = b.offerings.offering(text, usual)
		}
		for i, text := range b.offered {
			b.courses[i].Offered = read[text]
		}
	}
	if stated != nil {
		offer(stated.Seasons)
		return *stated
	}
	offer(nil) // "every term" says nothing about which seasons there are
	settings := catalog.InferSettings(b.courses)
	if len(b.offerings.numbered) > 0 {
		settings.Seasons = slices.Clone(b.offerings.numbered)
	}
	if len(b.offerings.names) > 0 {
		settings.SeasonNames = b.offerings.names
	}
	offer(settings.Seasons)
	return settings
}
