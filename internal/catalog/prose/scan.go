package prose

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type shape uint8

const (
	letters shape = iota + 1
	digits
	mark
)

// atom is a run of letters, a number or one mark. "CS101L" is three atoms.
type atom struct {
	text       string
	start, end int
	shape      shape
	glued      bool // nothing stands between it and the atom before
	hyphened   bool // only a hyphen does
}

var (
	lineTag  = regexp.MustCompile(`(?i)</?(br|p|li|ul|ol|div|tr|h\d)\b[^<>]*>`)
	otherTag = regexp.MustCompile(`(?i)</?(a|b|i|u|em|strong|span|font|sup|td|th|table|tbody)\b[^<>]*>`)
)

// withoutMarkup removes the HTML that catalog systems leave in their exports.
func withoutMarkup(text string) string {
	if strings.Contains(text, "<") {
		text = otherTag.ReplaceAllString(lineTag.ReplaceAllString(text, "\n"), " ")
	}
	if strings.Contains(text, ";") {
		text = html.UnescapeString(text)
	}
	return strings.TrimSpace(text)
}

func shapeAt(text string, at int) (shape, int) {
	c, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case size == 0:
		return 0, 0
	case '0' <= c && c <= '9':
		return digits, size
	case unicode.IsLetter(c) || c >= utf8.RuneSelf && unicode.IsMark(c):
		return letters, size
	case c != '\n' && unicode.IsSpace(c) || c == '_' || c == '\u200b' || c == '\ufeff':
		return 0, size
	}
	return mark, size
}

// scan appends the atoms of a text.
func scan(atoms []atom, text string) []atom {
	last, hyphen := -1, false
	for at := 0; at < len(text); {
		kind, size := shapeAt(text, at)
		end := at + size
		switch {
		case kind == 0:
			at = end
			continue
		case kind != mark:
			end = endOfRun(text, end, kind)
		case last == at && atoms[len(atoms)-1].shape != mark:
			if next, _ := shapeAt(text, end); text[at] == '-' && (next == letters || next == digits) {
				at, hyphen = end, true
				continue
			}
			if skip := inflection(text[at:]); skip > 0 {
				at += skip
				continue
			}
		}
		if strings.HasPrefix(text[at:], "''") {
			end++
		}
		atoms = append(atoms, atom{text[at:end], at, end, kind, last == at, hyphen})
		at, last, hyphen = end, end, false
	}
	return atoms
}

func endOfRun(text string, end int, kind shape) int {
	for {
		next, size := shapeAt(text, end)
		if next == mark && kind == digits && text[end] == '.' {
			next, _ = shapeAt(text, end+1)
		}
		if next != kind {
			return end
		}
		end += size
	}
}

// inflection is the length of a "(s)" or a possessive at the start of the text.
func inflection(text string) int {
	for _, ending := range [...]string{"(s)", "(S)", "'s", "’s"} {
		if strings.HasPrefix(text, ending) {
			return len(ending)
		}
	}
	return 0
}

func isUpper(text string) bool { return !strings.ContainsFunc(text, unicode.IsLower) }

func isCapitalised(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}
