package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
)

const notWorkbook = "this is not an xlsx workbook, or it is damaged: save the table as CSV or xlsx"

func isWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// workbookTables gives the visible sheets, with each cell as the spreadsheet shows it.
func workbookTables(file string, data []byte) ([]*table, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, &Error{File: file, Cause: notWorkbook}
	}
	if isSwollen(archive) {
		return nil, &Error{File: file, Cause: "the workbook, unpacked, is past the limit of 64 MiB"}
	}
	// With both limits equal excelize makes no temporary files, so there is nothing to close.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxFileSize, UnzipXMLSizeLimit: MaxFileSize})
	if err != nil {
		return nil, &Error{File: file, Cause: notWorkbook}
	}
	// It is asked only at the end of a sheet, so that one past a limit is refused without it.
	damaged := sync.OnceValue(func() bool {
		return slices.ContainsFunc(archive.File, func(part *zip.File) bool { return isSheet(part) && !wellFormed(book, part) })
	})
	var tables []*table
	for _, name := range book.GetSheetList() {
		if shown, err := book.GetSheetVisible(name); err == nil && shown {
			t := &table{file: file, sheet: name}
			t.rows = sheetRows(book, t, damaged)
			tables = append(tables, t)
		}
	}
	if len(tables) == 0 {
		return nil, &Error{File: file, Cause: notWorkbook}
	}
	return tables, nil
}

func isSwollen(archive *zip.Reader) bool {
	var unpacked uint64
	for _, part := range archive.File {
		unpacked += min(part.UncompressedSize64, MaxFileSize+1)
	}
	return unpacked > MaxFileSize
}

func isSheet(part *zip.File) bool {
	return path.Dir(part.Name) == "xl/worksheets" && path.Ext(part.Name) == ".xml"
}

// wellFormed reports whether a sheet's XML can be read to its end. Excelize takes a fault in it for the end of the rows.
func wellFormed(book *excelize.File, sheet *zip.File) bool {
	text, err := sheet.Open()
	if err != nil {
		return false
	}
	defer text.Close()
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = book.CharsetReader
	for err == nil {
		_, err = decoder.Token()
	}
	return errors.Is(err, io.EOF)
}

func sheetRows(book *excelize.File, t *table, damaged func() bool) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		rows, err := book.Rows(t.sheet)
		number := 0
		for err == nil && rows.Next() {
			number++
			var cells []string
			if cells, err = rows.Columns(); err != nil {
				break
			}
			if r, ok := newRow(number, cells); ok && !yield(r, nil) {
				return
			}
		}
		if err != nil || rows.Error() != nil || damaged() {
			yield(row{}, &Error{File: t.name(), Row: number, Cause: notWorkbook})
		}
	}
}

// WriteWorkbook writes an xlsx file that reads back as the same catalog, with programs on a second sheet.
func WriteWorkbook(w io.Writer, contents *catalog.Contents) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	courses, err := courseRows(contents)
	if err != nil {
		return err
	}
	if err := book.SetSheetName(book.GetSheetName(0), "Courses"); err != nil {
		return err
	}
	if err := writeSheet(book, "Courses", courses); err != nil {
		return err
	}
	if len(contents.Programs) > 0 {
		if err := writeSheet(book, "Programs", programRows(contents.Programs)); err != nil {
			return err
		}
	}
	return book.Write(w)
}

// writeSheet writes cells typed as text, which a spreadsheet never runs, and credits as numbers.
func writeSheet(book *excelize.File, name string, rows [][]string) error {
	if _, err := book.NewSheet(name); err != nil {
		return err
	}
	stream, err := book.NewStreamWriter(name)
	if err != nil {
		return err
	}
	bold, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	if err := layOutSheet(stream, rows); err != nil {
		return err
	}
	for i, cells := range rows {
		values := make([]any, len(cells))
		for column, cell := range cells {
			switch {
			case utf8.RuneCountInString(cell) > excelize.TotalCellChars:
				return &Error{Cause: fmt.Sprintf("the %s of %s is past a workbook's limit of 32,767 characters: export to CSV", rows[0][column], cells[0])}
			case i == 0:
				values[column] = excelize.Cell{StyleID: bold, Value: cell}
			case cell != "":
				values[column] = cell
			}
			if Field(rows[0][column]) == Credits {
				if amount, err := credit.Parse(cell); err == nil {
					values[column] = amount.Float()
				}
			}
		}
		if err := stream.SetRow(fmt.Sprintf("A%d", i+1), values); err != nil {
			return err
		}
	}
	return stream.Flush()
}

// layOutSheet fits the columns to their text and keeps the header in view.
func layOutSheet(stream *excelize.StreamWriter, rows [][]string) error {
	for column := range rows[0] {
		width := 0
		for _, cells := range rows {
			width = max(width, len(cells[column]))
		}
		if err := stream.SetColWidth(column+1, column+1, float64(min(width+2, 50))); err != nil {
			return err
		}
	}
	return stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}
