package sheet

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"termwise/internal/catalog"
)

func TestOnlyDifferentTextsUnderTheHeaderCountAsCourses(t *testing.T) {
	sheet := func(rows, codes int) []byte {
		text := []byte(`<row><c r="B1" t="s"><v>title</v></c></row><row><c r="A2" t="s"><v>id</v></c><c r="B2" t="s"><v>code</v></c></row>`)
		for i := range rows {
			text = fmt.Appendf(text, `<row><c r="A%d"><v>%[1]d</v></c><c r="B%[1]d" t="s"><v>%d</v></c></row>`, i+3, i%codes)
		}
		return text
	}
	assert.True(t, hasLongColumn(sheet(catalog.MaxCourses+1, catalog.MaxCourses+1)))
	assert.False(t, hasLongColumn(sheet(catalog.MaxCourses+10, catalog.MaxCourses)))
}
