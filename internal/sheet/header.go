package sheet

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

const (
	// headerRows is how far down a header is looked for.
	headerRows = 40
	// sampleRows is how many rows are looked at to tell what a column holds.
	sampleRows = 300
)

// vocabulary gives the names that people use for each field, as [headerKey] writes them, the surest first.
type vocabulary map[Field][]string

func names(list string) []string { return strings.Fields(list) }

var bracketed = regexp.MustCompile(`\(.*?\)|\[.*?\]`)

// headerKey keeps the letters and digits outside brackets: "Pre-requisite(s)" is "prerequisite".
func headerKey(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, bracketed.ReplaceAllString(strings.ReplaceAll(folded(header), "#", "no"), ""))
}

// misspelt is the rank of a name that is one letter off.
const misspelt = 1000

// lookUp finds a header's field, and how far down the field's names it is. A final number is left out.
func (v vocabulary) lookUp(header string) (field Field, rank int) {
	if len(header) > 80 {
		return Ignored, 0
	}
	key := strings.TrimRightFunc(headerKey(header), unicode.IsDigit)
	words := headerWords(header)
	names := []string{key}
	if strings.ContainsAny(header, "([") {
		names = []string{strings.Join(words, ""), key} // "Credits (max)" is not "credits"
	}
	for _, name := range names {
		for field, known := range v {
			if rank := slices.Index(known, name); rank >= 0 && (!field.requisite() || !saysAny(words, adviceWords)) {
				return field, rank
			}
		}
	}
	field = Ignored
	for other, known := range v {
		if !saysAny(words, adviceWords) && slices.ContainsFunc(known, func(name string) bool {
			return len(name) >= 10 && len(name)-len(key) <= 1 && len(key)-len(name) <= 1 && levenshtein.ComputeDistance(key, name) == 1
		}) && (field == Ignored || other < field) {
			field = other
		}
	}
	return field, misspelt
}

// header is the row that names a table's columns.
type header struct {
	*table
	row
	above   []row
	samples []row
	fields  []Field
	known   int // how many fields the row names
}

// findHeader takes the row near the top that names the most fields, or else the widest.
// The error is one that cut the search short.
func findHeader(t *table, v vocabulary) (*header, error) {
	var top []row
	var cut error
	size := 0
	for r, err := range t.rows {
		if cut = err; err != nil {
			break
		}
		top = append(top, r)
		if size += len(r.cells); len(top) == sampleRows || size > maxRowSize {
			break
		}
	}
	var best *header
	for i, r := range top[:min(len(top), headerRows)] {
		h := &header{table: t, row: r, above: top[:i], samples: top[i+1:]}
		h.match(v)
		if best == nil || h.beats(best) {
			best = h
		}
	}
	return best, cut
}

func (h *header) beats(other *header) bool {
	if h.known == 0 && other.known == 0 {
		return len(h.cells) > len(other.cells)
	}
	return h.known > other.known
}

// maxColumns is far more than any real table has. Columns past it are ignored.
const maxColumns = 1000

// match gives each field to the column with its surest name, or to several numbered ones.
func (h *header) match(v vocabulary) {
	h.fields = slices.Repeat([]Field{Ignored}, len(h.cells))
	ranks, surest := make([]int, len(h.cells)), map[Field]int{}
	for i, cell := range h.cells[:min(len(h.cells), maxColumns)] {
		if h.fields[i], ranks[i] = v.lookUp(cell); h.fields[i] == Ignored {
			continue
		}
		if rank, ok := surest[h.fields[i]]; !ok || ranks[i] < rank {
			surest[h.fields[i]] = ranks[i]
		}
	}
	for i, field := range h.fields {
		if ranks[i] > surest[field] && strings.TrimRightFunc(h.cells[i], unicode.IsDigit) == h.cells[i] {
			h.fields[i] = Ignored
		} else if (field == Title || field == Description) && !strings.EqualFold(h.cells[i], h.title(field)) && ranks[h.column(field)] == ranks[i] {
			h.fields[i] = Ignored // "Title (French)" is another text, and no rival
		}
	}
	h.known = len(surest)
}

// findHeaders gives the header of each sheet, or of a text under its likeliest separator, the best first.
func findHeaders(tables []*table, v vocabulary) ([]*header, error) {
	var headers []*header
	var firstCut error
	for i, t := range tables {
		h, cut := findHeader(t, v)
		if i == 0 {
			firstCut = cut
		}
		if h != nil {
			headers = append(headers, h)
		}
	}
	slices.SortStableFunc(headers, func(a, b *header) int {
		if a.beats(b) {
			return -1
		} else if b.beats(a) {
			return 1
		}
		return 0
	})
	switch {
	case firstCut != nil && (len(headers) == 0 || headers[0].known == 0):
		return nil, firstCut
	case len(headers) == 0:
		return nil, &Error{File: tables[0].file, Cause: "the file is empty"}
	case headers[0].sheet == "":
		return headers[:1], nil
	}
	return headers, nil
}

// column is the first one with this field, or -1.
func (h *header) column(field Field) int { return slices.Index(h.fields, field) }

func (h *header) has(field Field) bool { return h.column(field) >= 0 }

func (h *header) cell(r row, field Field) string { return r.at(h.column(field)) }

// cellsOf lists the filled cells of every column with this field.
func (h *header) cellsOf(r row, field Field) []string {
	var cells []string
	for i, cell := range r.cells[:min(len(r.cells), len(h.fields))] {
		if cell != "" && h.fields[i] == field {
			cells = append(cells, cell)
		}
	}
	return cells
}

// remap gives one field's columns another field.
func (h *header) remap(from, to Field) {
	for i, field := range h.fields {
		if field == from {
			h.fields[i] = to
		}
	}
}

// sampled lists the first filled cells of a column.
func (h *header) sampled(column int) []string {
	var cells []string
	for _, r := range h.samples {
		if cell := r.at(column); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// mostly reports whether more than half of a column's samples pass a test.
func (h *header) mostly(column int, test func(cell string) bool) bool {
	samples := h.sampled(column)
	all := len(samples)
	return 2*len(slices.DeleteFunc(samples, test)) < all
}

func (h *header) sameAs(r row) bool { return slices.EqualFunc(r.cells, h.cells, strings.EqualFold) }

// body yields the rows under the header, but for the header again at the top of a printed page.
func (h *header) body() iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		pairs := h.twins()
		for r, err := range h.rows {
			if (err != nil || r.number > h.number && !h.sameAs(r)) && !yield(r, cmp.Or(err, h.reconcile(r, pairs))) {
				return
			}
		}
	}
}

// overflow deals with cells past the last header, which a separator typed without quotes leaves.
// They continue the last column where that is one of the lists. It reports whether any are left.
func (h *header) overflow(r *row, lists ...Field) bool {
	last := len(h.cells) - 1
	if len(r.cells) <= len(h.cells) {
		return false
	}
	if slices.Contains(lists, h.fields[last]) {
		r.cells = append(r.cells[:last], strings.Join(row{cells: r.cells[last:]}.filled(), ", "))
		return false
	}
	// In a sheet, or under a header padded with separators, they are only a column with no name.
	return h.sheet == "" && len(r.cells) > h.width
}

const overflowing = "the row has more cells than the header: put quotes around a cell that holds the separator"

// title is what the file calls a field's column.
func (h *header) title(field Field) string {
	if column := h.column(field); column >= 0 {
		return cmp.Or(h.at(column), strconv.Itoa(column+1))
	}
	return string(field)
}

func (h *header) errorAt(r row, field Field, cause string) *Error {
	return &Error{File: h.name(), Row: r.number, Column: h.title(field), Cause: cause}
}

// lacks is the error for a header without a column that is needed.
func (h *header) lacks(what, example string) *Error {
	found := h.filled()
	return &Error{File: h.name(), Row: h.number,
		Cause: fmt.Sprintf("no column holds %s: name one %q (the header has: %s)", what, example, clipped(strings.Join(found, ", ")))}
}

// clipped shortens a cell for a message.
func clipped(text string) string {
	if short := fmt.Sprintf("%.120s", text); short != text {
		return oneLine(short) + "…"
	}
	return oneLine(text)
}
