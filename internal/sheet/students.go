package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"golang.org/x/text/transform"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
)

// Student is one student of a cohort.
type Student struct {
	// Row is the student's first row or line.
	Row int
	// Request always has an ID: "row 7" where the file gives none.
	Request plan.Request
	// Err says why the student's rows could not be read. It fails this student only.
	Err error
	// Undeclared marks a student of a table who has no program and no goal, where one would be expected.
	Undeclared bool
}

// ReadStudents yields each student of a file: JSON lines of requests, or a table with a row for
// each student or for each student and course. An error beside a student is about the whole
// file, and is the last thing yielded. Of the options it uses the encoding.
//
// JSON lines are read as they are asked for, and may be of any number. A table is held as text,
// since a student's rows may be anywhere in it.
func ReadStudents(name string, r io.Reader, cat *catalog.Catalog, options Options) iter.Seq2[Student, error] {
	return func(yield func(Student, error) bool) {
		if err := readStudents(name, r, cat, options.Encoding, func(s Student) bool {
			s.Request.ID = cmp.Or(s.Request.ID, fmt.Sprintf("row %d", s.Row))
			return yield(s, nil)
		}); err != nil {
			yield(Student{}, err)
		}
	}
}

const comment = "[ \t]*(?:#|//|```)"

var (
	commentLine = regexp.MustCompile(`^` + comment)
	jsonList    = regexp.MustCompile(`(?m)\A(?:\s|` + comment + `.*)*^\s*\[\s*(?:[{\]]|\z)`)
	// A quoted cell of a table doubles its quotes, so none of its lines starts this way.
	jsonLines = regexp.MustCompile(`(?m)\A\s*\{|^[ \t]*\{\s*"[^"]`)
)

func readStudents(file string, r io.Reader, cat *catalog.Catalog, encoding string, yield func(Student) bool) error {
	decoder, err := newDecoder(file, encoding)
	if err != nil {
		return err
	}
	raw := bufio.NewReaderSize(r, 64<<10)
	head, _ := raw.Peek(raw.Size()) // an error comes again on reading
	start, _, _ := transform.Bytes(decoder, head)
	switch {
	case jsonList.Match(start):
		return &Error{File: file, Row: 1, Cause: "this is a JSON list: write one request a line, with no brackets around them or commas between"}
	case jsonLines.Match(start):
		return readRequestLines(file, transform.NewReader(raw, decoder), yield)
	}
	tables, err := readTables(file, raw, encoding)
	if err != nil {
		return err
	}
	return readStudentTable(tables, cat, yield)
}

func readRequestLines(file string, r io.Reader, yield func(Student) bool) error {
	lines := bufio.NewReaderSize(r, maxRowSize)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		student := Student{Row: number}
		filled := len(bytes.TrimSpace(line)) > 0 && !commentLine.Match(line)
		if errors.Is(err, bufio.ErrBufferFull) {
			student.Err = &Error{File: file, Row: number, Cause: "the line is past the limit of 1 MiB"}
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = lines.ReadSlice('\n')
			}
		} else if filled {
			student = readRequestLine(file, number, line)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("read %s: %w", file, err)
		}
		if filled && !yield(student) || errors.Is(err, io.EOF) {
			return nil
		}
	}
}

func readRequestLine(file string, number int, line []byte) Student {
	request, err := plan.ReadRequest(bytes.TrimSpace(line))
	if err == nil {
		return Student{Row: number, Request: request}
	}
	var named struct{ ID json.RawMessage }
	if json.Unmarshal(line, &named) == nil {
		request.ID = strings.Trim(string(named.ID), `"`)
	}
	return Student{Row: number, Request: plan.Request{ID: request.ID},
		Err: &Error{File: file, Row: number, Cause: strings.TrimPrefix(err.Error(), "line 1, ")}}
}
