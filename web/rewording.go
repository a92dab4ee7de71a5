package web

import (
	"cmp"
	"slices"
	"strings"
)

// rewording is two texts, as the words that they share at each end and those between, which differ.
type rewording struct{ Start, Removed, Added, End string }

func reword(before, after string) rewording {
	const mostShared, mostChanged = 8, 400 // words, and letters
	old, now := strings.Fields(cmp.Or(before, "nothing")), strings.Fields(cmp.Or(after, "nothing"))
	start, end, shorter := 0, 0, min(len(old), len(now))
	for start < shorter && old[start] == now[start] {
		start++
	}
	for start+end < shorter && old[len(old)-1-end] == now[len(now)-1-end] {
		end++
	}
	first, last := old[:start], old[len(old)-end:]
	if start > mostShared {
		first = slices.Concat([]string{"…"}, first[start-mostShared:])
	}
	if end > mostShared {
		last = slices.Concat(last[:mostShared], []string{"…"})
	}
	text := func(words []string) string { return clipped(strings.Join(words, " "), mostChanged) }
	return rewording{text(first), text(old[start : len(old)-end]), text(now[start : len(now)-end]), text(last)}
}
