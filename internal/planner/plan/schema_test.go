package plan_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"termwise/internal/planner/plan"
)

func TestSchemaNamesEveryKey(t *testing.T) {
	var check func(reflect.Type)
	check = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice:
			check(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				assert.Contains(t, string(plan.Schema), `"`+key+`": {`, "%s.%s", of, field.Name)
				check(field.Type)
			}
		default:
		}
	}
	check(reflect.TypeFor[plan.Schedule]())
}
