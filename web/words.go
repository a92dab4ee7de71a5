package web

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"termwise/internal/catalog/credit"
)

var english = message.NewPrinter(language.English)

// number prints a count with its thousands marked.
func number(n int) string {
	if 0 <= n && n < 1000 {
		return strconv.Itoa(n) // most are, and this is far quicker
	}
	return english.Sprint(n)
}

// counted prints a count with its noun: "1 course", "4,200 courses".
func counted(n int, noun string) string { return number(n) + " " + plural(n, noun) }

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func creditWords(credits credit.Range) string {
	if credits.Variable() {
		return credits.Min.String() + " to " + credits.Max.Words()
	}
	return credits.Min.Words()
}

// sentence makes a message that was written for a terminal read as a sentence. A file's name keeps its case.
func sentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if letters := []rune(text); len(letters) > 0 && !strings.ContainsAny(first, "._") {
		letters[0] = unicode.ToUpper(letters[0])
		text = string(letters)
	}
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return text
}

// clipped cuts text that a list has no room for.
func clipped(text string, most int) string {
	if utf8.RuneCountInString(text) > most {
		return string([]rune(text)[:most]) + "…"
	}
	return text
}

// items splits typed text at line breaks and at any of the separators, and drops the empty pieces.
func items(text, separators string) []string {
	var list []string
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' || strings.ContainsRune(separators, r) }) {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}
