package sheet

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

var (
	listSeparator = regexp.MustCompile(`(?i)[,;/&+()\n]|\s(?:and|or)\s`)
	codeShape     = regexp.MustCompile(`^\p{L}{1,8}[ _-]?\d`)
	yearShape     = regexp.MustCompile(`(?:^|\D)(?:19|20)\d\d(?:\D|$)`)
	entity        = regexp.MustCompile(`&(?:amp;)*(#?\w+;)`)
)

// plainCode is a code as it is stored and shown.
func plainCode(cell string) string {
	if !isPlain(cell) {
		cell = width.Fold.String(cell)
	}
	return rule.Course(cell).Code
}

// joinCode puts a subject before a number that does not have it already.
func joinCode(subject, number string) string {
	if whole, ok := strings.CutSuffix(number, ".0"); ok && isDigits(whole) {
		number = whole
	}
	if subject = strings.TrimSuffix(subject, "."); number == "" || !startsWithDigit(number) && strings.HasPrefix(rule.Key(number), rule.Key(subject)) {
		return plainCode(number)
	}
	return plainCode(subject + " " + number)
}

// unescaped turns the "&amp;" that a web export leaves in a title into "&".
func unescaped(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return tidy(entity.ReplaceAllStringFunc(text, func(found string) string {
		return html.UnescapeString(entity.ReplaceAllString(found, "&$1"))
	}))
}

// splitList splits at semicolons and line breaks, or at commas where there are neither.
func splitList(cell string) []string {
	separators := ";\n"
	if !strings.ContainsAny(cell, separators) {
		separators = ","
	}
	var items []string
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if item = oneLine(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// joinList is the reverse of [splitList].
func joinList(items []string) string {
	if len(items) == 1 && strings.Contains(items[0], ",") {
		return items[0] + ";"
	}
	return strings.Join(items, "; ")
}

// distinct keeps the first of the items that are the same but for case and spacing.
func distinct(items []string) []string {
	if len(items) < 2 {
		return items
	}
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(item string) bool {
		key := rule.Key(item)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func keyword(cell string) string { return strings.TrimRight(folded(cell), ". ") }

// saysNothing reports whether a cell is one of the ways to leave it empty.
func saysNothing(cell string) bool {
	switch keyword(cell) {
	case "", "-", "--", "–", "—", "?", "n/a", "na", "none", "null", "nil", "tba", "tbd", "unknown":
		return true
	}
	return false
}

func readYesOrNo(cell string) (yes, ok bool) {
	switch keyword(cell) {
	case "yes", "y", "true", "1", "x", "✓", "✔":
		return true, true
	case "no", "n", "false", "0":
		return false, true
	}
	return false, saysNothing(cell)
}

func isYesOrNo(cell string) bool {
	_, ok := readYesOrNo(cell)
	return ok
}

var (
	creditUnits    = names("semester quarter credit crédit hour hr unit point pt of ect uoc cr cp sh hp variable var")
	creditRange    = regexp.MustCompile(`^([\d.,]+) *(?:-|–|—|to|or|, ) *([\d.,]+)$`)
	thousandsComma = regexp.MustCompile(`,\d{3}`)
)

// readCredits reads "3", "7,5", "1-4" or "3 OR 4 hours.", and reports whether the cell gives any.
func readCredits(cell string) (credits credit.Range, given bool, err error) {
	if saysNothing(cell) {
		return credits, false, nil
	}
	low := withoutUnits(cell)
	if low == "" {
		return credits, false, nil
	}
	if amount, err := credit.Parse(low); err == nil {
		return credit.Exactly(amount), true, nil
	}
	high := low
	if ends := creditRange.FindStringSubmatch(low); ends != nil {
		low, high = ends[1], ends[2]
	}
	if credits.Min, err = readAmount(low); err != nil {
		return credits, true, err
	}
	if credits.Max, err = readAmount(high); err == nil && credits.Max < credits.Min {
		err = fmt.Errorf("the range %q runs backwards", clipped(cell))
	}
	return credits, true, err
}

// withoutUnits makes "1-4" of "Variable (1-4 credit hrs.)".
func withoutUnits(cell string) string {
	rest := strings.Map(func(r rune) rune {
		if strings.ContainsRune("():", r) {
			return ' '
		}
		return r
	}, keyword(cell))
	var kept []string
	for word := range strings.FieldsSeq(rest) {
		number := strings.TrimRightFunc(strings.TrimSuffix(word, "."), unicode.IsLetter)
		if !slices.Contains(creditUnits, strings.TrimRight(word[len(number):], "s.")) {
			kept = append(kept, word)
		} else if number != "" {
			kept = append(kept, number)
		}
	}
	return strings.Join(kept, " ")
}

func readAmount(text string) (credit.Amount, error) {
	if thousandsComma.MatchString(text) {
		return 0, fmt.Errorf("the comma in %q could mark thousands or decimals: leave it out, or write two decimals at most", clipped(text))
	}
	number, ok := readNumber(text)
	switch {
	case !ok:
		return 0, fmt.Errorf("%q is not a number of credits, or a range such as 1-4", clipped(text))
	case number > credit.Max.Float():
		return 0, limitError(clipped(text) + " credits is past the limit of 100,000")
	}
	return credit.Parse(strconv.FormatFloat(number, 'f', -1, 64))
}

// readNumber reads a number as a spreadsheet may save it: "7.5", "7,5", "7.5E+00".
func readNumber(text string) (float64, bool) {
	text = strings.Replace(keyword(text), ",", ".", 1)
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && strings.Trim(text, "0123456789.e+-") == ""
}

// readCount reads a whole number from 1, with or without its unit: "2", "2 terms". An empty cell is 1.
func readCount(cell string) (int, error) {
	if saysNothing(cell) {
		return 1, nil
	}
	digits, unit, _ := strings.Cut(keyword(cell), " ")
	number, ok := readNumber(digits)
	if !ok || number < 1 || number > 1e9 || number != float64(int(number)) ||
		unit != "" && !slices.Contains(names("time term semester quarter course"), strings.TrimSuffix(unit, "s")) {
		return 1, fmt.Errorf("%q is not a whole number from 1", clipped(cell))
	}
	return int(number), nil
}
