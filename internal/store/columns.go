package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// jsonColumn reads and writes a value as JSON text.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(c.value)
	return string(data), err
}

func (c jsonColumn[T]) Scan(stored any) error {
	text, ok := stored.(string)
	if !ok {
		return fmt.Errorf("%T is not JSON text", stored)
	}
	return json.Unmarshal([]byte(text), c.value)
}

// timeColumn reads Unix seconds.
type timeColumn struct{ value *time.Time }

func (c timeColumn) Scan(stored any) error {
	seconds, ok := stored.(int64)
	if !ok {
		return fmt.Errorf("%T is not a time", stored)
	}
	*c.value = time.Unix(seconds, 0)
	return nil
}
