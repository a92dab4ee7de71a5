package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Reader reads the text of one catalog. It is safe for concurrent use.
type Reader struct {
	// listings holds each course by its key, and nil for each beginning of a key that ends with an atom.
	listings map[string]*listing
	// subjects holds, by key, how each subject is written before a number: "CS ", "COMP", "6.".
	subjects map[string]string
	// outlines holds the outline of each code with a number for a subject: "99-999" for 15-122.
	outlines map[string]bool
	byTitle  func() map[string]*listing

	width      int  // the commonest number of digits in a code
	lowNumbers bool // lower-division courses are numbered below 100
	byName     bool // most courses have names, and no numbers
	twoWords   bool // some subjects are like COMP SCI
	dotted     bool // most codes are like 6.100A
}

type listing struct {
	code, title string
	credits     credit.Amount
	rivals      []string // its antirequisites and its other codes
}

// NewReader learns the Code, Title, SameAs, Antirequisites and Credits of each course.
// It keeps no reference to the slice.
func NewReader(courses []catalog.Course) *Reader {
	r := &Reader{listings: make(map[string]*listing, len(courses)), subjects: map[string]string{}, outlines: map[string]bool{}}
	rows := make([]listing, len(courses))
	var widths [8]int
	var atoms []atom
	dotted := 0
	for i := range courses {
		rows[i] = listing{courses[i].Code, courses[i].Title, courses[i].Credits.Max, slices.Concat(courses[i].Antirequisites, courses[i].SameAs)}
		atoms = r.add(&rows[i], atoms)
		lead, serial := splitCode(rows[i].code)
		widths[min(countDigits(serial), len(widths)-1)]++
		if strings.HasSuffix(lead, ".") {
			dotted++
		} else if countDigits(lead) > 0 {
			r.outlines[outlineOf(rows[i].code)] = true
		}
		r.twoWords = r.twoWords || strings.Contains(strings.TrimSpace(lead), " ") && isUpper(lead)
	}
	for i := range courses {
		for _, code := range courses[i].SameAs {
			atoms = r.add(&listing{code, courses[i].Title, courses[i].Credits.Max, nil}, atoms)
		}
	}
	for width, count := range widths {
		if count > widths[r.width] {
			r.width = width
		}
	}
	r.byName, r.dotted = 2*widths[0] > len(courses), 2*dotted > len(courses)
	r.lowNumbers = r.width <= 3 && 10*(widths[1]+widths[2]) > len(courses)
	r.byTitle = sync.OnceValue(func() map[string]*listing { return uniqueTitles(rows) })
	return r
}

func (r *Reader) add(row *listing, atoms []atom) []atom {
	atoms = scan(atoms[:0], row.code)
	key := make([]byte, 0, 32)
	for i := range atoms {
		key = appendKey(key, atoms[i].text)
		if known, ok := r.listings[string(key)]; known == nil && i == len(atoms)-1 {
			r.listings[string(key)] = row
		} else if !ok {
			r.listings[string(key)] = nil
		}
	}
	if lead, _ := splitCode(row.code); lead != "" {
		if key = appendKey(key[:0], strings.TrimSuffix(lead, ".")); r.subjects[string(key)] == "" {
			r.subjects[string(key)] = lead
		}
	}
	return atoms
}

func uniqueTitles(rows []listing) map[string]*listing {
	titles := make(map[string]*listing, len(rows))
	for i := range rows {
		key := rule.Key(rows[i].title)
		if _, shared := titles[key]; shared {
			titles[key] = nil
		} else if key != "" {
			titles[key] = &rows[i]
		}
	}
	return titles
}

// appendKey is [rule.Key] without the allocation.
func appendKey(key []byte, text string) []byte {
	for _, c := range text {
		switch {
		case 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
			key = append(key, byte(c))
		case 'a' <= c && c <= 'z':
			key = append(key, byte(c-'a'+'A'))
		case c != ' ' && c != '_' && c != '-' && c != '`' && !unicode.IsSpace(c):
			key = utf8.AppendRune(key, unicode.ToUpper(c))
		}
	}
	return key
}

func (r *Reader) find(parts ...string) *listing {
	key := make([]byte, 0, 128)
	for _, part := range parts {
		key = appendKey(key, part)
	}
	return r.listings[string(key)]
}

// splitCode cuts "CS 101L" into "CS " and "101L", "6.100A" into "6." and "100A", and "15-122" into "15-" and "122".
func splitCode(code string) (lead, serial string) {
	at := strings.IndexFunc(code, func(c rune) bool { return c == '.' || '0' <= c && c <= '9' })
	switch {
	case at < 0:
		return "", code
	case at == 0 || code[at] == '.':
		at = strings.IndexByte(code, '.') + 1
	}
	if at == 0 {
		if last := strings.LastIndexAny(code, "-:"); countDigits(code[last+1:]) > 0 {
			at = last + 1
		}
	}
	return code[:at], code[at:]
}

func countDigits(serial string) (count int) {
	for count < len(serial) && '0' <= serial[count] && serial[count] <= '9' {
		count++
	}
	return count
}

func outlineOf(code string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsDigit(c) {
			return '9'
		}
		return c
	}, code)
}
