package sheet

import (
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// row is a row that has something in it.
type row struct {
	number int
	cells  []string // up to the last that is filled
	width  int      // with the empty ones after it
}

// newRow tidies the cells, and reports whether any is filled.
func newRow(number int, cells []string) (row, bool) {
	width := len(cells)
	for i, cell := range cells {
		cells[i] = tidy(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return row{number, cells, width}, len(cells) > 0
}

// at is the cell in a column, or "" where there is none.
func (r row) at(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// tidy removes what cannot be seen in a cell, so that cells that look the same are the same.
func tidy(cell string) string {
	if !isPlain(cell) {
		cell = norm.NFC.String(strings.Map(visible, withoutColours(cell)))
	}
	return strings.TrimSpace(cell)
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// withoutColours removes what a terminal's colours leave in text copied from it.
func withoutColours(cell string) string {
	if !strings.Contains(cell, "\x1b") {
		return cell
	}
	return colourCode.ReplaceAllString(cell, "")
}

func visible(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B' || r == '\u00AD':
		return -1
	}
	return r
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// folded is the form in which keywords are compared: lower case, with full-width letters made plain.
func folded(text string) string {
	if !isPlain(text) {
		text = norm.NFKC.String(text)
	}
	return strings.ToLower(text)
}

// isPlain reports whether text is all printable ASCII, as nearly every cell is.
func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// table is a sheet of a workbook, or a text split at one separator.
type table struct {
	file  string
	sheet string // empty for text
	// rows can be ranged over again.
	rows iter.Seq2[row, error]
}

func (t *table) name() string {
	if t.sheet == "" {
		return t.file
	}
	return t.file + ", sheet " + t.sheet
}

// readTables gives each way to see a file as a table. Their headers decide which is meant.
func readTables(file string, r io.Reader, encoding string) ([]*table, error) {
	data, err := readBytes(file, r)
	if err != nil {
		return nil, err
	}
	return tablesOf(file, data, encoding)
}

func tablesOf(file string, data []byte, encoding string) ([]*table, error) {
	if isWorkbook(data) {
		return workbookTables(file, data)
	}
	text, err := decode(file, data, encoding)
	if err != nil {
		return nil, err
	}
	return textTables(file, text), nil
}
