package sheet

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
)

// The fields of a programs file.
const (
	programName     Field = "program"
	requirementName Field = "requirement"
	requirementRule Field = "rule"
	overlap         Field = "overlap"
	coursesNeeded   Field = "choose"
	creditsNeeded   Field = "credits_required"
)

var programNames = names("program programme programname programmename major majorname degree degreeprogram plan programcode programs majors")

var programsVocabulary = vocabulary{
	programName:     programNames,
	requirementName: names("requirement requirementname block blockname group requirementgroup category area section name"),
	requirementRule: names("rule rules requirementrule courses requiredcourses courselist coursecodes coursecode course code options requirements"),
	overlap:         names("overlap overlaps canoverlap allowoverlap doublecount doublecounts shared"),
	coursesNeeded:   names("choose pick select howmany coursesrequired coursesneeded numberrequired"),
	Wording:         catalogVocabulary[Wording],
	creditsNeeded:   names("creditsrequired creditsneeded requiredcredits mincredits minimumcredits unitsrequired"),
}

// ReadPrograms reads a programs file into the contents, whose courses it may name. It replaces
// their programs and adds to their findings. Of the options it uses the encoding.
func ReadPrograms(name string, r io.Reader, into *catalog.Contents, options Options) error {
	tables, err := readTables(name, r, options.Encoding)
	if err != nil {
		return err
	}
	headers, err := findHeaders(tables, programsVocabulary)
	if err != nil {
		return err
	}
	return readPrograms(headers[0], into)
}

// setProgramsAside finds the sheet of programs in a workbook that has other sheets too.
func setProgramsAside(tables []*table) (others []*table, programs *header) {
	if len(tables) == 1 || tables[0].sheet == "" {
		return tables, nil
	}
	for i, t := range tables {
		h, _ := findHeader(t, programsVocabulary)
		if h == nil || !h.has(programName) || h.known < 2 {
			continue
		}
		if slices.Contains(programNames, headerKey(t.sheet)) || i > 0 && h.has(requirementName) && h.has(requirementRule) ||
			headerKey(h.title(requirementRule)) == "rule" && h.has(requirementRule) {
			return slices.Delete(slices.Clone(tables), i, i+1), h
		}
	}
	return tables, nil
}

// requirementRows are the rows of one requirement: often one, or else one for each of its courses.
type requirementRows struct {
	row
	program, name    string
	rules            []string
	courses, credits string
	overlap          bool
}

func readPrograms(h *header, into *catalog.Contents) error {
	plural := slices.IndexFunc(h.cells, func(cell string) bool { return headerKey(cell) == "requirements" })
	if plural >= 0 && h.fields[plural] == Ignored && !h.has(requirementName) {
		h.fields[plural] = requirementName // another column has the rules
	}
	if !h.has(requirementRule) {
		return h.lacks("what each requirement asks for", "rule")
	}
	if !h.has(programName) && !h.has(requirementName) {
		return h.lacks("the name of the program", "program")
	}
	requirements, err := gatherRequirements(h)
	if err != nil {
		return err
	}
	if len(requirements) == 0 {
		return &Error{File: h.name(), Row: h.number, Cause: "there is no requirement under the header"}
	}
	reader := prose.NewReader(into.Courses)
	var programs []catalog.Program
	var findings []catalog.Finding
	places := map[string]int{}
	for _, rows := range requirements {
		block, err := rows.read(h, reader)
		if err != nil {
			return err
		}
		at, ok := places[keyword(rows.program)]
		if !ok {
			at, places[keyword(rows.program)] = len(programs), len(programs)
			programs = append(programs, catalog.Program{Name: rows.program})
		}
		block.Name, block.Overlap = cmp.Or(rows.name, fmt.Sprintf("Requirement %d", len(programs[at].Requirements)+1)), rows.overlap
		programs[at].Requirements = append(programs[at].Requirements, block.Requirement)
		if len(block.Doubts) > 0 {
			findings = append(findings, catalog.NewFinding(catalog.UnreadText, rows.number,
				DoubtPrefix(rows.program, block.Name)+strings.Join(block.Doubts, " ")))
		}
	}
	into.Programs, into.Findings = programs, slices.Concat(into.Findings, findings)
	return nil
}

// DoubtPrefix begins the message of a finding about the text of a requirement.
func DoubtPrefix(program, requirement string) string { return program + ", " + requirement + ": " }

// gatherRequirements groups rows by program and requirement. An empty name is that of the row above.
func gatherRequirements(h *header) ([]*requirementRows, error) {
	var requirements []*requirementRows
	byName, copies := map[[2]string]*requirementRows{}, map[[2]string]int{}
	program, name := strings.TrimSuffix(filepath.Base(h.file), filepath.Ext(h.file)), ""
	for r, err := range h.body() {
		if err != nil {
			return nil, err
		}
		if isFurniture(r) && h.cell(r, requirementRule) == "" && h.cell(r, creditsNeeded) == "" {
			continue
		}
		if h.overflow(&r, requirementRule) {
			return nil, &Error{File: h.name(), Row: r.number, Cause: overflowing}
		}
		if cell := oneLine(h.cell(r, programName)); cell != "" {
			if keyword(cell) != keyword(program) {
				name = ""
			}
			program = cell
		}
		name = cmp.Or(oneLine(h.cell(r, requirementName)), name)
		text, credits := h.cell(r, requirementRule), h.cell(r, creditsNeeded)
		if text == "" && credits == "" && h.cell(r, requirementName) == "" {
			continue
		}
		key := [2]string{keyword(program), keyword(name)}
		rows := byName[key]
		if rows == nil || name == "" || !continues(h, r) {
			rows = &requirementRows{row: r, program: program, name: name}
			if copies[key]++; copies[key] > 1 && name != "" {
				rows.name = fmt.Sprintf("%s (%d)", name, copies[key])
			}
			byName[key], requirements = rows, append(requirements, rows)
		}
		overlaps, ok := readYesOrNo(h.cell(r, overlap))
		if !ok {
			return nil, h.errorAt(r, overlap, fmt.Sprintf("%q is neither yes nor no", clipped(h.cell(r, overlap))))
		}
		rows.overlap = rows.overlap || overlaps
		rows.courses, rows.credits = cmp.Or(rows.courses, h.cell(r, coursesNeeded)), cmp.Or(rows.credits, credits)
		rows.rules = append(rows.rules, h.cellsOf(r, requirementRule)...)
		if len(requirements) > catalog.MaxCourses {
			return nil, &Error{File: h.name(), Row: r.number, Cause: "the file is past the limit of 200,000 requirements"}
		}
	}
	return requirements, nil
}

var countWord = regexp.MustCompile(`(?i)\b(?:credits?|units?|courses?|of|from)\b`)

// continues reports whether a row with an earlier one's name adds to that requirement, as one more
// course or a limit does. A second "Elective: 1 course from ..." asks for a second course.
func continues(h *header, r row) bool {
	text := h.cell(r, requirementRule)
	if countWord.MatchString(text) {
		return strings.HasPrefix(folded(text), "at most")
	}
	return !listSeparator.MatchString(text) || h.has(coursesNeeded) || h.has(creditsNeeded)
}

func (rows *requirementRows) read(h *header, reader *prose.Reader) (prose.Block, error) {
	var whole prose.Block
	var parts []*rule.Rule
	var wordings []string
	for _, text := range distinct(rows.rules) {
		block, err := reader.ReadRequirement(text)
		if err != nil {
			return whole, h.errorAt(rows.row, requirementRule, err.Error())
		}
		parts, whole.Doubts = append(parts, block.Rule), append(whole.Doubts, block.Doubts...)
		if block.Wording != "" {
			wordings = append(wordings, block.Wording)
		}
	}
	whole.Rule, whole.Wording = rule.All(parts...), cmp.Or(strings.Join(wordings, "\n"), h.cell(rows.row, Wording))
	if len(parts) == 1 && (whole.Rule.IsAll() || whole.Rule.IsAny()) {
		parts = whole.Rule.Parts
	}
	if !saysNothing(rows.courses) && keyword(rows.courses) != "all" {
		count, err := readCount(rows.courses)
		if err != nil {
			return whole, h.errorAt(rows.row, coursesNeeded, err.Error())
		}
		whole.Rule = rule.Of(count, parts...)
	} else if credits, given, err := readCredits(rows.credits); err != nil {
		return whole, h.errorAt(rows.row, creditsNeeded, err.Error())
	} else if pool, ok := poolOf(parts); given && ok {
		whole.Rule = &rule.Rule{Kind: rule.KindCredits, Credits: credits.Min, Pool: pool}
	}
	if whole.Rule == nil {
		return whole, h.errorAt(rows.row, requirementRule, fmt.Sprintf("the requirement %q asks for nothing", rows.name))
	}
	if _, err := rule.Parse(whole.Rule.String()); err != nil { // many rows can add up to a rule past the limits
		return whole, h.errorAt(rows.row, requirementRule, err.Error())
	}
	return whole, nil
}

// poolOf reports whether the rules are just a list of courses.
func poolOf(parts []*rule.Rule) (pool rule.Pool, ok bool) {
	for _, part := range parts {
		if part == nil || part.Kind != rule.KindCourse || part.MinGrade != "" {
			return pool, false
		}
		pool.From = append(pool.From, rule.QuoteCode(part.Code))
	}
	return pool, true
}
