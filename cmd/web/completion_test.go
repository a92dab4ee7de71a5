package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAShellGetsCompletions(t *testing.T) {
	for line, want := range map[string]string{"termwise ord": "orderings\n", "termwise plan --time": "--time-limit\n"} {
		t.Setenv("COMP_LINE", line)
		var stdout, stderr bytes.Buffer
		assert.Equal(t, exitDone, run(t.Context(), nil, &stdout, &stderr))
		assert.Equal(t, want, stdout.String())
	}
}
