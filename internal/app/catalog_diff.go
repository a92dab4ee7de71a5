package app

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// Difference is what changes from one version of a catalog to another.
type Difference struct {
	Courses, Programs []Change
	// Settings has one change, or none.
	Settings []Change
}

// All lists the changes to the settings, then to programs, then to courses.
func (d Difference) All() []Change { return slices.Concat(d.Settings, d.Programs, d.Courses) }

// Empty reports whether the versions say the same.
func (d Difference) Empty() bool { return len(d.Courses)+len(d.Programs)+len(d.Settings) == 0 }

// ChangeKind says what happened to a course or a program.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "Added"
	Removed ChangeKind = "Removed"
	Changed ChangeKind = "Changed"
)

// Change is one course or program that differs.
type Change struct {
	Kind   ChangeKind
	Name   string
	Fields []FieldChange // where it is Changed
}

// FieldChange is one column of a course, or one requirement of a program, before and after.
type FieldChange struct{ Name, Before, After string }

// Compare lists what was removed, then changed, then added.
func Compare(before, after *catalog.Catalog) Difference {
	return Difference{
		Courses:  compareLists(before.Courses, after.Courses, func(c *catalog.Course) string { return c.Code }, compareCourses),
		Programs: compareLists(before.Programs, after.Programs, func(p *catalog.Program) string { return p.Name }, comparePrograms),
		Settings: compareLists([]catalog.Settings{before.Settings}, []catalog.Settings{after.Settings}, func(*catalog.Settings) string { return "Settings" }, compareSettings),
	}
}

func compareLists[T any](before, after []T, name func(*T) string, compare func(before, after *T) []FieldChange) []Change {
	// Most of two versions lines up, and needs no index.
	same := func(a, b *T) bool { return name(a) == name(b) && len(compare(a, b)) == 0 }
	for len(before) > 0 && len(after) > 0 && same(&before[0], &after[0]) {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && same(&before[len(before)-1], &after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	unmatched := make(map[string]*T, len(before))
	for i := range before {
		unmatched[rule.Key(name(&before[i]))] = &before[i]
	}
	var removed, changed, added []Change
	for i := range after {
		item := &after[i]
		key := rule.Key(name(item))
		if old, ok := unmatched[key]; !ok {
			added = append(added, Change{Kind: Added, Name: name(item)})
		} else if fields := compare(old, item); len(fields) > 0 {
			changed = append(changed, Change{Changed, name(item), fields})
		}
		delete(unmatched, key)
	}
	for i := range before {
		if unmatched[rule.Key(name(&before[i]))] != nil {
			removed = append(removed, Change{Kind: Removed, Name: name(&before[i])})
		}
	}
	return append(append(removed, changed...), added...)
}

func semicolons(items []string) string { return strings.Join(items, "; ") }

// differing keeps the fields that changed.
func differing(fields []FieldChange) (changes []FieldChange) {
	for _, field := range fields {
		if field.Before != field.After {
			changes = append(changes, field)
		}
	}
	return changes
}

func compareSettings(a, b *catalog.Settings) []FieldChange {
	var fields []FieldChange
	add := func(name string, text func(*catalog.Settings) string) {
		fields = append(fields, FieldChange{name, text(a), text(b)})
	}
	add("seasons", func(s *catalog.Settings) string { return strings.Trim(fmt.Sprint(s.Seasons), "[]") })
	for _, season := range catalog.Seasons {
		add("name for "+season.String(), func(s *catalog.Settings) string { return s.SeasonName(season) })
	}
	add("usual limit", func(s *catalog.Settings) string { return s.Cap.Words() })
	add("no season means never", func(s *catalog.Settings) string { return strconv.FormatBool(s.UnstatedIsNever) })
	add("quarters", func(s *catalog.Settings) string { return strconv.FormatBool(s.Quarters) })
	add("passing grades", func(s *catalog.Settings) string { return semicolons(s.Grades.Ranked) })
	add("passing, with no rank", func(s *catalog.Settings) string { return semicolons(s.Grades.Pass) })
	add("earning nothing", func(s *catalog.Settings) string { return semicolons(s.Grades.Fail) })
	add("lowest passing mark", func(s *catalog.Settings) string { return fmt.Sprint(s.Grades.PassMark) })
	for _, condition := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a.Meanings)), maps.Keys(b.Meanings))))) {
		add(condition, func(s *catalog.Settings) string { return s.Meanings[condition].String() })
	}
	return differing(fields)
}

func compareCourses(a, b *catalog.Course) []FieldChange {
	if a.Row != b.Row {
		a = new(*a)
		a.Row = b.Row
	}
	if reflect.DeepEqual(a, b) {
		return nil // most are the same, and this is quicker than printing them
	}
	return differing([]FieldChange{
		{"code", a.Code, b.Code},
		{"title", a.Title, b.Title},
		{"credits", a.Credits.String(), b.Credits.String()},
		{"prerequisites", a.Prerequisites.String(), b.Prerequisites.String()},
		{"corequisites", a.Corequisites.String(), b.Corequisites.String()},
		{"taken with", semicolons(a.StrictCorequisites), semicolons(b.StrictCorequisites)},
		{"not with", semicolons(a.Antirequisites), semicolons(b.Antirequisites)},
		{"not after", semicolons(a.NotAfter), semicolons(b.NotAfter)},
		{"same as", semicolons(a.SameAs), semicolons(b.SameAs)},
		{"offered", a.Offered.String(), b.Offered.String()},
		{"repeat", strconv.Itoa(a.Repeat), strconv.Itoa(b.Repeat)},
		{"length", strconv.Itoa(a.Length), strconv.Itoa(b.Length)},
		{"tags", semicolons(a.Tags), semicolons(b.Tags)},
		{"description", a.Description, b.Description},
		{"wording", a.Wording, b.Wording},
		{"has an error", strconv.FormatBool(a.Broken), strconv.FormatBool(b.Broken)},
	})
}

func comparePrograms(a, b *catalog.Program) []FieldChange {
	changes := differing([]FieldChange{{"name", a.Name, b.Name}})
	texts := func(p *catalog.Program) map[string]string {
		byName := map[string]string{}
		for _, requirement := range p.Requirements {
			byName[requirement.Name] += requirement.Rule.String()
			if requirement.Overlap {
				byName[requirement.Name] += " (may overlap)"
			}
		}
		return byName
	}
	before, after := texts(a), texts(b)
	for _, program := range []*catalog.Program{a, b} {
		for _, requirement := range program.Requirements {
			if name := requirement.Name; before[name] != after[name] {
				changes = append(changes, FieldChange{name, before[name], after[name]})
				before[name] = after[name]
			}
		}
	}
	return changes
}
