package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"termwise/internal/catalog"
)

// ReadRequest reads a request from JSON. The error names the line or the key, and the cause.
func ReadRequest(data []byte) (Request, error) {
	var request Request
	err := readJSON(data, &request)
	return request, err
}

// ReadSchedule reads an export, or a plan made by hand, which needs only terms[].courses[].code.
func ReadSchedule(data []byte) (Schedule, error) {
	var schedule Schedule
	if err := readJSON(data, &schedule); err != nil {
		return Schedule{}, err
	}
	switch {
	case schedule.Format != "" && schedule.Format != Format:
		return Schedule{}, fmt.Errorf("format: %q is not %q", schedule.Format, Format)
	case schedule.Terms == nil:
		return Schedule{}, errors.New(`there is no "terms" list: a schedule looks like {"terms": [{"courses": [{"code": "CS 101"}]}]}`)
	case len(schedule.Terms) > catalog.MaxTerms:
		return Schedule{}, fmt.Errorf("terms: %d is past the limit of %d terms", len(schedule.Terms), catalog.MaxTerms)
	}
	courses := 0
	for t, term := range schedule.Terms {
		if courses += len(term.Courses); courses > catalog.MaxCourses {
			return Schedule{}, errors.New("the schedule is past the limit of 200,000 courses")
		}
		for i, course := range term.Courses {
			if strings.TrimSpace(course.Code) == "" && !course.Custom {
				return Schedule{}, fmt.Errorf(`term %d, course %d has no "code"`, t+1, i+1)
			}
		}
	}
	return schedule, nil
}

func readJSON[T Request | Schedule](data []byte, into *T) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case err != nil || !utf8.Valid(data):
		return errors.New("the text is not UTF-8: save the file as UTF-8")
	case len(bytes.TrimSpace(data)) == 0:
		return errors.New("it is empty: expected JSON, starting with {")
	}
	err = json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: this is not JSON: %w", lineAndColumn(data, syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s", lineAndColumn(data, mismatch.Offset), causeOf(err))
	}
	return err
}

func lineAndColumn(data []byte, offset int64) string {
	before := data[:max(offset-1, 0)]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

// causeOf words a JSON error without Go's type names.
func causeOf(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err.Error()
	}
	wanted := "an object in { }"
	switch mismatch.Type.Kind() {
	case reflect.String:
		wanted = "text in quotes"
	case reflect.Int:
		wanted = "a whole number"
	case reflect.Float64:
		wanted = "a number"
	case reflect.Bool:
		wanted = "true or false"
	case reflect.Slice:
		wanted = "a list in [ ]"
	}
	found := strings.NewReplacer("array", "a list", "object", "an object", "string", "text", "bool", "true or false",
		"number ", "", "number", "a number").Replace(mismatch.Value)
	return fmt.Sprintf("expected %s but found %s", wanted, found)
}

// UnmarshalJSON reads a request and refuses unknown keys. An error about one key is a *[RequestError].
func (r *Request) UnmarshalJSON(data []byte) error {
	return readObject(data, reflect.ValueOf(r).Elem())
}

// UnmarshalJSON reads a code alone, or an object.
func (c *Completed) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return readObject(data, reflect.ValueOf(c).Elem())
	}
	return readValue(data, reflect.ValueOf(&c.Code).Elem())
}

// UnmarshalJSON reads a code alone, or an object.
func (s *ScheduledCourse) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &s.Code)
	}
	type fields ScheduledCourse
	if err := json.Unmarshal(data, (*fields)(s)); err != nil {
		return fmt.Errorf("the course %.80s: %s", data, causeOf(err))
	}
	return nil
}

// readObject fills a struct key by key, so that each error has its key and a repeated key loses nothing unseen.
func readObject(data []byte, into reflect.Value) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return fmt.Errorf("expected an object in { } but found %.20s", data)
	}
	keys, seen := make([]string, into.NumField()), make([]bool, into.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(into.Type().Field(i).Tag.Get("json"), ",")
	}
	for decoder.More() {
		token, err := decoder.Token()
		var value json.RawMessage
		if err = errors.Join(err, decoder.Decode(&value)); err != nil {
			return err
		}
		key := fmt.Sprint(token)
		field := slices.Index(keys, strings.ToLower(strings.TrimSpace(key)))
		switch {
		case field < 0:
			return unknownKey(key, keys)
		case seen[field]:
			return &RequestError{key, "the key is given twice"}
		}
		seen[field] = true
		if err := readValue(value, into.Field(field)); err != nil {
			return &RequestError{keys[field], causeOf(err)}
		}
	}
	return nil
}

func unknownKey(key string, keys []string) error {
	hint := catalog.DidYouMean(key, keys)
	if hint == "" {
		hint = "; the keys are " + strings.Join(keys, ", ")
	}
	return &RequestError{key, "there is no such key" + hint}
}

// readValue takes a bare number where text is wanted, as in a grade of 75, and says which entry of a list is wrong.
func readValue(data []byte, into reflect.Value) error {
	switch {
	case into.Kind() == reflect.String && '0' <= data[0] && data[0] <= '9':
		into.SetString(string(data))
		return nil
	case into.Kind() == reflect.Slice && data[0] == '[':
		var entries []json.RawMessage
		if err := json.Unmarshal(data, &entries); err != nil {
			return err
		}
		into.Set(reflect.MakeSlice(into.Type(), len(entries), len(entries)))
		for i, entry := range entries {
			if err := readValue(entry, into.Index(i)); err != nil {
				return fmt.Errorf("entry %d: %s", i+1, causeOf(err))
			}
		}
		return nil
	}
	return json.Unmarshal(data, into.Addr().Interface())
}
