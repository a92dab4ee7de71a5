package catalog

import (
	"fmt"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"termwise/internal/catalog/rule"
)

// Nearest finds the name that a mistyped one most likely meant, or "" where none is close.
func Nearest(typed string, names []string) string {
	key := rule.Key(typed)
	letters := utf8.RuneCountInString(key)
	nearest, least := "", 2+letters/3
	for _, name := range names {
		other := rule.Key(name)
		if gap := utf8.RuneCountInString(other) - letters; gap >= least || -gap >= least {
			continue
		}
		if distance := levenshtein.ComputeDistance(key, other); distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}

// DidYouMean is a question to put after an error about a mistyped name, or "" where no name is close.
func DidYouMean(typed string, names []string) string {
	if nearest := Nearest(typed, names); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// Codes lists the code of every course.
func (c *Catalog) Codes() []string {
	codes := make([]string, len(c.Courses))
	for i := range c.Courses {
		codes[i] = c.Courses[i].Code
	}
	return codes
}
