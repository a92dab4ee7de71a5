package sheet_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnAntirequisiteThatWouldCloseItsSequelHoldsOneWay(t *testing.T) {
	for name, tt := range map[string]struct{ rows, want string }{
		"the only way":        {"A 1,,B 1; X 1\nB 1,A 1,", "[X 1] [B 1]"},
		"every way":           {"A 1,,B 1\nA 2,,B 1\nB 1,A 1 or A 2 or permission,", "[] [B 1]"},
		"through another":     {"A 1,,C 1\nB 1,A 1,\nC 1,B 1,", "[] [C 1]"},
		"another way is open": {"A 1,,B 1\nA 2,,\nB 1,A 1 or A 2,", "[B 1] []"},
		"both rows say so":    {"A 1,,B 1\nB 1,A 1,A 1", "[B 1] []"},
		"a loop":              {"A 1,,B 1\nB 1,C 1,\nC 1,B 1,", "[B 1] []"},
	} {
		read := mustRead(t, "code,prerequisites,antirequisites\n"+tt.rows)
		first := read.Courses[0]
		assert.Equal(t, tt.want, fmt.Sprint(first.Antirequisites, first.NotAfter), name)
		assert.Equal(t, len(first.NotAfter) > 0, len(findings(read)) > 0, name)
	}
}
