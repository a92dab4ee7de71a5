package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// longestList is how many things a sentence names before it counts the rest.
const longestList = 8

// Count prints a number with its noun: "1 term", "3 terms".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List joins things as a sentence does, "A, B and C", and cuts a long list short.
func List(things []string, joiner string) string {
	if len(things) > longestList+1 {
		things = append(things[:longestList:longestList], Count(len(things)-longestList, "other"))
	}
	if len(things) < 2 {
		return strings.Join(things, "")
	}
	return strings.Join(things[:len(things)-1], ", ") + " " + joiner + " " + things[len(things)-1]
}

// BarWords says why a course cannot be planned, as the rest of a sentence that starts with its code.
func (c *Case) BarWords(o *Option) string {
	switch o.Bar {
	case BarBroken:
		return "has an error in the catalog, so it cannot be planned"
	case BarCompleted:
		return "is already completed"
	case BarWaived:
		return "is waived, so it earns nothing"
	case BarAvoided:
		return "is on your list of courses to avoid"
	case BarExcluded:
		return "cannot be taken as well as " + c.Catalog.Course(o.BarredBy).Code + ", which you have completed"
	case BarTooLate:
		return "cannot be taken after " + c.Catalog.Course(o.BarredBy).Code + ", which you have completed"
	}
	return "can be planned"
}

// OfferingWords says when a course runs, as the rest of a sentence that starts with its code.
func (c *Case) OfferingWords(id catalog.ID) string {
	settings, offered := c.Catalog.Settings, c.Catalog.Course(id).Offered
	names := func(windows []catalog.Window, joiner string) string {
		return List(strings.Split(settings.OfferingName(catalog.Offering{In: windows}), "; "), joiner)
	}
	switch {
	case offered.Never || !offered.Stated() && settings.UnstatedIsNever:
		return "is not offered"
	case !offered.Stated():
		return "runs every term"
	case len(offered.In) == 0:
		return "does not run in " + names(offered.NotIn, "or")
	case len(offered.NotIn) == 0:
		return "only runs in " + names(offered.In, "and")
	}
	return "only runs in " + names(offered.In, "and") + ", and not in " + names(offered.NotIn, "or")
}

// Title names a requirement in a sentence: "Core (Computer Science)".
func (r *Requirement) Title() string { return r.Name + " (" + r.Program + ")" }

// OnlyEarned counts the completed courses alone.
func OnlyEarned(leaf *Need) int64 { return leaf.Earned }

// Lack says what an unmet need still asks for: "CS 201 and 6 more credits from MATH 3xx".
func (n *Need) Lack(counted Counter) string {
	return n.lack(counted, func(*Need) string { return "" }, false)
}

// LackInTime is [Need.Lack] for a requisite, which also says when: "CS 201 first".
func (n *Need) LackInTime(counted Counter) string {
	when := [...]string{Before: " first", ByThen: " in the same term or earlier", SameTerm: " in the same term"}
	leaves := n.Lacking(counted)
	if len(leaves) > 0 && !slices.ContainsFunc(leaves, func(leaf *Need) bool { return leaf.Timing != leaves[0].Timing }) {
		return n.Lack(counted) + when[leaves[0].Timing]
	}
	return n.lack(counted, func(leaf *Need) string { return when[leaf.Timing] }, false)
}

func (n *Need) lack(counted Counter, suffix func(leaf *Need) string, nested bool) string {
	if n.Pool != nil {
		return n.leafLack(counted(n)) + suffix(n)
	}
	if len(n.Parts) == 0 {
		return n.Rule.String() + " (which you do not have)"
	}
	unmet := slices.DeleteFunc(slices.Clone(n.Parts), func(part *Need) bool { return part.Met(counted) })
	if len(unmet) == 1 {
		return unmet[0].lack(counted, suffix, nested)
	}
	parts := make([]string, len(unmet))
	for i, part := range unmet {
		parts[i] = part.lack(counted, suffix, true)
	}
	var words string
	switch missing := int(n.Amount) - len(n.Parts) + len(unmet); {
	case missing >= len(unmet):
		words = List(parts, "and")
	case missing == 1:
		words = List(parts, "or")
	default:
		words = fmt.Sprintf("%d of %s", missing, List(parts, "and"))
	}
	if nested {
		return "(" + words + ")"
	}
	return words
}

func (n *Need) leafLack(counted int64) string {
	switch {
	case n.Named() && n.Rule.MinGrade != "":
		return n.Rule.Code + " with at least " + n.Rule.MinGrade
	case n.Named():
		return n.Rule.Code
	case n.AtMost():
		return n.Rule.String()
	}
	words := Count(int(n.Amount-counted), "course")
	if n.Rule.Kind == rule.KindCredits {
		words = credit.Amount(n.Amount - counted).Words()
	}
	if counted > 0 {
		words = strings.Replace(words, " ", " more ", 1)
	}
	if from := n.Rule.Pool.From; len(from) > 0 {
		words += " from " + List(from, "or")
	}
	if except := n.Rule.Pool.Except; len(except) > 0 {
		words += " (not " + List(except, "or") + ")"
	}
	return words
}

// Lacking lists the unmet leaves that would bring an unmet need closer.
func (n *Need) Lacking(counted Counter) []*Need {
	switch {
	case n.Met(counted) || n.AtMost():
		return nil
	case n.Pool != nil:
		return []*Need{n}
	}
	var leaves []*Need
	for _, part := range n.Parts {
		leaves = append(leaves, part.Lacking(counted)...)
	}
	return leaves
}

// LackedCodes lists the courses that [Need.Lacking] names.
func (n *Need) LackedCodes(counted Counter) []string {
	var codes []string
	for _, leaf := range n.Lacking(counted) {
		if leaf.Named() {
			codes = append(codes, leaf.Rule.Code)
		}
	}
	return Distinct(codes)
}

// Distinct keeps the first of each value, in place.
func Distinct[T comparable](values []T) []T {
	if len(values) < 2 {
		return values
	}
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(values, func(value T) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
