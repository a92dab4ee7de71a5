package app

import (
	"fmt"
	"strings"
)

// The limits on what people type, in characters.
const (
	// MaxNameLength is for the name of a catalog, a plan or a person.
	MaxNameLength = 120
	// MaxNoteLength is for the note on a card or a plan.
	MaxNoteLength = 2000
)

// cleanLine makes what was typed one line, with single spaces.
func cleanLine(typed string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(typed, " ")), " ")
}

// cleanText keeps the lines of what was typed.
func cleanText(typed string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(typed, " "), "\r\n", "\n"))
}

func cleanNote(typed string) (string, error) {
	note := cleanText(typed)
	if len([]rune(note)) > MaxNoteLength {
		return "", &Error{Invalid, fmt.Sprintf("A note has at most %d characters.", MaxNoteLength)}
	}
	return note, nil
}

func cleanName(typed string) (string, error) {
	name := cleanLine(typed)
	if name == "" || len([]rune(name)) > MaxNameLength {
		return "", &Error{Invalid, fmt.Sprintf("Give it a name of 1 to %d characters.", MaxNameLength)}
	}
	return name, nil
}

// shortName cuts a name that we suggest down to one that is allowed.
func shortName(name string) string {
	letters := []rune(name)
	return string(letters[:min(len(letters), MaxNameLength)])
}
