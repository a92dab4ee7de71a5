package sheet

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

const (
	tooManyCourses = "the file is past the limit of 200,000 courses"
	ruleTooLong    = "the rule is past the limit of 20,000 characters"
)

// entry is all that a file says about one code.
type entry struct {
	row
	header *header
	code   string
	// edges are other prerequisites, from later rows; edgeRow is the first of those rows.
	edges   []string
	edgeRow int
	length  int // of all its prerequisites' text
	// linked are requisites that rows gave by kind, or with "and" and "or" between them.
	linked map[Field]string
	// fault is an error of the row itself.
	fault *catalog.Finding
}

func (e *entry) cell(field Field) string { return e.header.cell(e.row, field) }

func (e *entry) cellsOf(field Field) []string {
	cells := e.header.cellsOf(e.row, field)
	if text := e.linked[field]; text != "" {
		cells = append(cells, text)
	}
	if field == Prerequisites {
		return distinct(append(cells, e.edges...))
	}
	return cells
}

func (e *entry) fail(kind catalog.FindingKind, number int, message string) {
	if e.fault == nil {
		e.fault = new(catalog.NewFinding(kind, number, message, e.code))
	}
}

func (e *entry) failAsDuplicate(number int, field Field) {
	e.fail(catalog.Duplicate, number, fmt.Sprintf("%s is in rows %d and %d, which differ in %s: keep one of them, or give each its own code",
		e.code, e.number, number, e.header.title(field)))
}

// gathering groups the rows of a file by their codes.
type gathering struct {
	entries  []*entry
	byKey    map[string]*entry
	byID     map[string]*entry // in a Curricular Analytics file
	edges    map[edge]bool
	findings []catalog.Finding
	layout   Layout
	linking  linking
	last     *entry
	subject  string // of the row above, which merged cells leave out
	skipped  int
}

type edge struct {
	of   *entry
	text string
}

func newGathering() *gathering {
	return &gathering{byKey: map[string]*entry{}, edges: map[edge]bool{}, layout: CourseRows, linking: linking{kind: -1, grade: -1}}
}

func gather(ctx context.Context, headers []*header) (*gathering, error) {
	g := newGathering()
	g.linking = headers[0].findLinking()
	for _, h := range headers {
		add := g.addCourseRow
		if h.has(Source) && h.has(Target) {
			add, g.layout = g.addEdgeRow, EdgeList
		}
		for r, err := range h.body() {
			if err != nil {
				return nil, err
			}
			if err := add(h, r); err != nil {
				return nil, err
			}
			if len(g.entries) > catalog.MaxCourses {
				return nil, &Error{File: h.name(), Row: r.number, Cause: tooManyCourses}
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
	}
	if len(g.entries) == 0 {
		return nil, &Error{File: headers[0].name(), Row: headers[0].number, Cause: "no row under the header has a course code"}
	}
	if g.layout == CourseRows {
		g.settleRepeats()
	}
	return g, nil
}

// entryFor finds a code's entry, or else makes one from this row.
func (g *gathering) entryFor(code string, h *header, r row) (e *entry, isNew bool) {
	key := rule.Key(code)
	if e = g.byKey[key]; e != nil {
		return e, false
	}
	e = &entry{row: r, header: h, code: code}
	g.byKey[key], g.entries = e, append(g.entries, e)
	return e, true
}

func (g *gathering) addEdgeRow(h *header, r row) error {
	var ends []*entry
	for _, field := range []Field{Source, Target} {
		if code := plainCode(h.cell(r, field)); rule.Key(code) != "" && !saysNothing(code) {
			e, _ := g.entryFor(code, h, row{number: r.number})
			ends = append(ends, e)
		}
	}
	if len(ends) < 2 {
		return nil
	}
	if g.linking.add(ends[1], r) {
		return ends[1].withinLimit(r)
	}
	return g.addEdge(ends[1], r, "`"+ends[0].code+"`")
}

func (e *entry) withinLimit(r row) error {
	if e.length > rule.MaxLength {
		return e.header.errorAt(r, Prerequisites, ruleTooLong)
	}
	return nil
}

// takeLinked moves a row's requisite to its course, where other columns say how it is meant.
func (g *gathering) takeLinked(e *entry, r row) error {
	if !g.linking.add(e, r) {
		return nil
	}
	for i, field := range e.header.fields[:min(len(r.cells), len(e.header.fields))] {
		if field == Prerequisites {
			r.cells[i] = ""
		}
	}
	return e.withinLimit(r)
}

func (g *gathering) addEdge(e *entry, r row, text string) error {
	if g.edges[edge{e, text}] {
		return nil
	}
	g.edges[edge{e, text}] = true
	if e.edges = append(e.edges, text); e.edgeRow == 0 {
		e.edgeRow = r.number
	}
	e.length += utf8.RuneCountInString(text) + len(" and ")
	return e.withinLimit(r)
}

var (
	totalRow   = regexp.MustCompile(`(?i)^(?:grand |sub-?)?totals?(?: credits?| units| hours)?:?$`)
	headingRow = regexp.MustCompile(`(?i)^(?:#|(?:year|semester|term) \d$|(?:first|second|third|fourth) (?:year|semester)$)`)
)

// isFurniture reports whether a row is a total, a heading, a comment or mere dashes.
func isFurniture(r row) bool {
	first := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
	return totalRow.MatchString(r.cells[first]) || first == len(r.cells)-1 && r.width > 1 && headingRow.MatchString(r.cells[first]) ||
		commentRow(r.cells[0]) || !slices.ContainsFunc(r.cells, func(cell string) bool { return !saysNothing(cell) })
}

func commentRow(firstCell string) bool {
	return strings.HasPrefix(firstCell, "# ") || strings.HasPrefix(firstCell, "```")
}

func (g *gathering) addCourseRow(h *header, r row) error {
	if isFurniture(r) {
		return nil
	}
	overflows := h.overflow(&r, Prerequisites, Offered)
	for i, cell := range r.cells[:min(len(r.cells), len(h.fields))] {
		if len(cell) > rule.MaxLength && h.fields[i].requisite() && utf8.RuneCountInString(cell) > rule.MaxLength {
			return h.errorAt(r, h.fields[i], ruleTooLong)
		}
	}
	code := plainCode(h.cell(r, Code))
	if !h.has(Code) {
		if subject := h.cell(r, Subject); subject != "" {
			g.subject = subject
		}
		code = joinCode(g.subject, h.cell(r, Number))
	}
	if rule.Key(code) == "" {
		return g.addRowWithoutCode(h, r)
	}
	e, isNew := g.entryFor(code, h, r)
	if g.last = e; overflows {
		e.fail(catalog.BadValue, r.number, code+": "+overflowing)
	}
	if isNew {
		return g.takeLinked(e, r)
	}
	return g.addRepeat(e, r)
}

// maxSkippedRows is how many rows without a code get a finding each.
const maxSkippedRows = 1000

// addRowWithoutCode takes a lone prerequisite as one more of the course above.
func (g *gathering) addRowWithoutCode(h *header, r row) error {
	var said []Field
	for i, field := range h.fields {
		if field != Ignored && !saysNothing(r.at(i)) {
			said = append(said, field)
		}
	}
	if len(said) == 0 {
		return nil
	}
	if g.last != nil && !slices.ContainsFunc(said, func(field Field) bool { return field != Prerequisites }) {
		return g.addRepeat(g.last, r)
	}
	if g.skipped++; g.skipped > maxSkippedRows {
		return h.errorAt(r, Code, "more than 1,000 rows have no code")
	}
	kind := catalog.BadValue
	if len(said) == 1 {
		kind = catalog.UnreadText // most likely a heading
	}
	g.last = nil
	g.findings = append(g.findings, catalog.NewFinding(kind, r.number,
		fmt.Sprintf("Row %d has no code, so it was left out: %s", r.number, clipped(strings.Join(r.filled(), ", ")))))
	return nil
}

// addRepeat adds another row for a code. It may fill cells that the first left empty, but not differ from it.
func (g *gathering) addRepeat(e *entry, r row) error {
	if err := g.takeLinked(e, r); err != nil {
		return err
	}
	for i, field := range e.header.fields {
		first, again := e.at(i), r.at(i)
		switch {
		case field == Ignored || field == Code || field == Subject || field == Number || again == "" || sameValue(field, first, again):
		case field == Prerequisites:
			if err := g.addEdge(e, r, again); err != nil {
				return err
			}
		case first == "":
			e.cells = append(e.cells, make([]string, max(0, i+1-len(e.cells)))...)
			e.cells[i] = again
		default:
			e.failAsDuplicate(r.number, field)
		}
	}
	return nil
}

func sameValue(field Field, a, b string) bool {
	if a == b || saysNothing(a) && saysNothing(b) {
		return true
	}
	if field == Credits {
		first, _, firstErr := readCredits(a)
		second, _, secondErr := readCredits(b)
		return a != "" && first == second && firstErr == nil && secondErr == nil
	}
	return rule.Key(a) == rule.Key(b)
}

// isOneCourse reports whether a cell could be the code or name of a single course.
func (g *gathering) isOneCourse(cell string) bool {
	return g.byKey[rule.Key(cell)] != nil || len(cell) <= 80 && !listSeparator.MatchString(cell)
}

// settleRepeats decides whether codes that repeat with another prerequisite make the file an edge
// list. A few such rows in a file of written rules are more likely two versions of a course.
func (g *gathering) settleRepeats() {
	if len(g.edges) == 0 {
		return
	}
	var repeated []*entry
	edgeRows, rules := 0, 0
	for _, e := range g.entries {
		isRule := slices.ContainsFunc(e.cellsOf(Prerequisites), func(cell string) bool { return !saysNothing(cell) && !g.isOneCourse(cell) })
		if isRule {
			rules++
		}
		switch {
		case len(e.edges) == 0:
		case isRule || e.fault != nil:
			e.failAsDuplicate(e.edgeRow, Prerequisites)
			e.edges = nil
		default:
			repeated, edgeRows = append(repeated, e), edgeRows+len(e.edges)+1
		}
	}
	if edgeRows > 0 && edgeRows >= rules {
		g.layout = EdgeList
		return
	}
	for _, e := range repeated {
		e.failAsDuplicate(e.edgeRow, Prerequisites)
		e.edges = nil
	}
}
