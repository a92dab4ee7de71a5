package rule

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Pool is a set of courses, as codes and patterns. With no From it holds every course.
type Pool struct{ From, Except []string }

// Everything reports whether the pool leaves no course out.
func (p Pool) Everything() bool { return len(p.From) == 0 && len(p.Except) == 0 }

// Pattern is one entry of a pool, ready for matching.
type Pattern struct {
	// Prefix begins every key that matches.
	Prefix string
	// Tag is set, without its "#", where the pattern names a tag.
	Tag string

	glob      string // over keys, with the wildcards below
	low, high int    // a range of numbers after Prefix
	ranged    bool
}

// Wildcards of a glob. No key holds a lower-case letter, so they cannot be mistaken for one.
const (
	anyDigit   = 'x'
	anyText    = '*'
	anyLetters = 's'
	noLetter   = 'n'
)

var (
	rangePattern = regexp.MustCompile(`^(.*?)(\d{1,9})\s*\.\.\s*(\d{1,9})$`)
	letterX      = regexp.MustCompile(`[^\PLx]x(?:[^x]|$)`) // as in "Exam 1xx": one x after a letter is no digit
	capitalXs    = regexp.MustCompile(`\dXX+$`)
)

// NewPattern reads a code, "CS 3xx", "MATH *", "CS 100..189" or "#writing". In backticks, any text is a code.
func NewPattern(text string) Pattern {
	if tag, ok := strings.CutPrefix(text, "#"); ok {
		return Pattern{Tag: strings.Trim(tag, "` ")}
	}
	if strings.HasPrefix(text, "`") || !strings.ContainsAny(text, "xX*.") {
		return Pattern{Prefix: Key(text)}
	}
	if found := rangePattern.FindStringSubmatch(text); found != nil {
		low, _ := strconv.Atoi(found[2]) // nine digits always fit
		high, _ := strconv.Atoi(found[3])
		return Pattern{Prefix: Key(found[1]), low: low, high: high, ranged: true}
	}
	text = capitalXs.ReplaceAllStringFunc(letterX.ReplaceAllStringFunc(text, strings.ToUpper), strings.ToLower)
	subject, wholeSubject := strings.CutSuffix(text, " *")
	pieces := strings.Split(subject, string(anyDigit))
	for i, piece := range pieces {
		pieces[i] = Key(piece)
	}
	glob := strings.Join(pieces, string(anyDigit))
	if wholeSubject {
		glob += string(noLetter) + string(anyText)
	} else if strings.HasSuffix(glob, string(anyDigit)) {
		glob += string(anyLetters)
	}
	if wild := strings.IndexAny(glob, string([]byte{anyDigit, anyText, noLetter})); wild >= 0 {
		return Pattern{Prefix: glob[:wild], glob: glob[wild:]}
	}
	return Pattern{Prefix: glob}
}

// Literal reports whether the pattern is one code, whose key is Prefix.
func (p Pattern) Literal() bool { return p.Tag == "" && p.glob == "" && !p.ranged }

// Matches reports whether a course with this key and these tags fits.
func (p Pattern) Matches(key string, tags []string) bool {
	if p.Tag != "" {
		return slices.ContainsFunc(tags, func(tag string) bool { return Key(tag) == Key(p.Tag) })
	}
	rest, ok := strings.CutPrefix(key, p.Prefix)
	if !ok {
		return false
	}
	if p.ranged {
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		number, err := strconv.Atoi(digits)
		return err == nil && p.low <= number && number <= p.high
	}
	return globMatches(p.glob, rest)
}

// globMatches returns to the last "*" only, which keeps it quadratic at worst.
func globMatches(glob, key string) bool {
	isLetter := func(at int) bool { return at < len(key) && 'A' <= key[at] && key[at] <= 'Z' }
	g, k, starG, starK := 0, 0, -1, 0
	for g < len(glob) || k < len(key) {
		var want byte
		if g < len(glob) {
			want = glob[g]
		}
		switch {
		case want == anyText:
			g++
			starG, starK = g, k
		case want == anyLetters && isLetter(k):
			k++
		case want == anyLetters, want == noLetter && !isLetter(k):
			g++
		case k < len(key) && g < len(glob) && (want == key[k] || want == anyDigit && '0' <= key[k] && key[k] <= '9'):
			g++
			k++
		case starG >= 0 && starK < len(key):
			starK++
			g, k = starG, starK
		default:
			return false
		}
	}
	return true
}

// Matches reports whether a course with this key and these tags is in the pool.
func (p Pool) Matches(key string, tags []string) bool {
	fits := func(text string) bool { return NewPattern(text).Matches(key, tags) }
	return (len(p.From) == 0 || slices.ContainsFunc(p.From, fits)) && !slices.ContainsFunc(p.Except, fits)
}
