package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxRowSize keeps a file that is one endless row from taking many times its size in memory.
const maxRowSize = 1 << 20

var spacesAfterLastQuote = regexp.MustCompile(`"  *\n`)

func textTables(file, text string) []*table {
	if spacesAfterLastQuote.MatchString(text) {
		text = spacesAfterLastQuote.ReplaceAllLiteralString(text, "\"\n")
	}
	var tables []*table
	for _, separator := range ",;\t|" {
		tables = append(tables, &table{file: file, rows: csvRows(file, text, separator)})
	}
	return tables
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// csvRows yields a broken row with its error, split as if it had no quotes, and goes on at the next line.
func csvRows(file, text string, separator rune) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		rest, source := text, &io.LimitedReader{R: strings.NewReader(text)}
		reader := newCSVReader(source, separator)
		for number := 1; ; number++ {
			source.N = maxRowSize
			start := reader.InputOffset()
			cells, err := reader.Read()
			read := rest[start:reader.InputOffset()]
			blankLines := len(read) - len(strings.TrimLeft(read, "\n"))
			number += blankLines
			if errors.Is(err, csv.ErrBareQuote) {
				cells, err = readWithBareQuotes(read, separator)
			}
			var fault error
			switch {
			case source.N == 0:
				fault = &Error{File: file, Row: number, Cause: "the row is past the limit of 1 MiB, or has a quote that is never closed"}
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				fault = &Error{File: file, Row: number, Column: strconv.Itoa(len(cells) + 1),
					Cause: `a quote is never closed, or text follows it: put the whole cell in quotes, and write "" for a quote inside it`}
			}
			if fault != nil {
				read, rest, _ = strings.Cut(rest[int(start)+blankLines:], "\n")
				cells = strings.SplitN(strings.ReplaceAll(read, `"`, ""), string(separator), maxColumns)
				source.R = strings.NewReader(rest)
				reader = newCSVReader(source, separator)
			}
			for i, cell := range cells {
				cells[i] = undefuse(cell)
			}
			if r, filled := newRow(number, cells); (filled || fault != nil) && !yield(r, fault) {
				return
			}
		}
	}
}

// readWithBareQuotes reads one row typed by hand, such as: A 2,A 1 or "consent".
// A whole file read this way would let one open quote swallow the rows after it.
func readWithBareQuotes(line string, separator rune) ([]string, error) {
	reader := newCSVReader(strings.NewReader(line), separator)
	reader.LazyQuotes = true
	cells, err := reader.Read()
	if open := slices.IndexFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, "\n") }); open >= 0 {
		return cells[:open], csv.ErrQuote
	}
	return cells, err
}

// looksLikeFormula also holds for text that is defused already, so that defusing can always be undone.
func looksLikeFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "' \t\r\n")
	return cell != "" && strings.ContainsRune("=+-@", rune(cell[0]))
}

// defuse keeps a spreadsheet from running a cell as a formula.
func defuse(cell string) string {
	if looksLikeFormula(cell) {
		return "'" + cell
	}
	return cell
}

func undefuse(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && looksLikeFormula(rest) {
		return rest
	}
	return cell
}

// WriteCSV writes rows that are safe to open in a spreadsheet: no cell runs as a formula.
func WriteCSV(w io.Writer, rows iter.Seq[[]string]) error {
	writer := csv.NewWriter(w)
	var safe []string
	for cells := range rows {
		safe = safe[:0]
		for _, cell := range cells {
			safe = append(safe, defuse(cell))
		}
		if err := writer.Write(safe); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

// writeMarkedCSV puts a byte order mark before text outside ASCII, which Excel would otherwise garble.
func writeMarkedCSV(w io.Writer, rows [][]string) error {
	needsMark := func(cell string) bool { return strings.ContainsFunc(cell, func(r rune) bool { return r > '~' }) }
	if slices.ContainsFunc(rows, func(cells []string) bool { return slices.ContainsFunc(cells, needsMark) }) {
		if _, err := io.WriteString(w, "\uFEFF"); err != nil {
			return err
		}
	}
	return WriteCSV(w, slices.Values(rows))
}
