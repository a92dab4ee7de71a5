package sheet

import (
	"archive/zip"
	"bytes"
	"io"

	"termwise/internal/catalog"
)

// listsTooManyCourses reports whether a workbook has a column with more different texts than a catalog may have courses.
// It looks at the bytes alone, since parsing that many rows takes seconds. What it misses is refused as it is read.
func listsTooManyCourses(data []byte) bool {
	const leastRowSize = len(`<row><c t="s"><v>0</v></c></row>`)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || isSwollen(archive) {
		return false
	}
	for _, part := range archive.File {
		if !isSheet(part) || part.UncompressedSize64 < uint64(catalog.MaxCourses*leastRowSize) {
			continue
		}
		text := make([]byte, part.UncompressedSize64)
		packed, err := part.Open()
		if err != nil {
			return false
		}
		if _, err := io.ReadFull(packed, text); err == nil && bytes.Count(text, endOfRow) > catalog.MaxCourses && hasLongColumn(text) {
			return true
		}
	}
	return false
}

var endOfRow = []byte("</row>")

// hasLongColumn tries the first few columns, where a code or a title stands. The header is the widest row near the top.
func hasLongColumn(sheet []byte) bool {
	rows := bytes.Split(sheet, endOfRow)
	header := 0
	for i, cells := range rows[:headerRows] {
		if bytes.Count(cells, []byte("</c>")) > bytes.Count(rows[header], []byte("</c>")) {
			header = i
		}
	}
	for _, column := range "ABCD" {
		opening, body := []byte(`<c r="`+string(column)), rows[header+1:]
		texts := make(map[string]bool, catalog.MaxCourses)
		for i := 0; len(texts)+len(body)-i > catalog.MaxCourses && i < len(body); i++ {
			_, cell, _ := bytes.Cut(body[i], opening)
			cell, _, _ = bytes.Cut(cell, []byte("</c>"))
			attributes, value, _ := bytes.Cut(cell, []byte(">"))
			if !bytes.Contains(attributes, []byte(` t="s`)) && !bytes.Contains(attributes, []byte(` t="inlineStr"`)) {
				continue // serial numbers count rows, and not courses
			}
			if texts[string(value)] = true; len(texts) > catalog.MaxCourses {
				return true
			}
		}
	}
	return false
}
