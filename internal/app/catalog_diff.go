package app

import (
	"encoding/json"
	"strconv"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// Difference is what changes from one version of a catalog to another.
type Difference struct {
	Courses, Programs []Change
	Settings          bool
}

// Empty reports whether the versions say the same.
func (d Difference) Empty() bool { return len(d.Courses) == 0 && len(d.Programs) == 0 && !d.Settings }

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
	// Settings hold nothing that JSON cannot.
	was, _ := json.Marshal(before.Settings)
	is, _ := json.Marshal(after.Settings)
	return Difference{
		Courses:  compareLists(before.Courses, after.Courses, func(c *catalog.Course) string { return c.Code }, compareCourses),
		Programs: compareLists(before.Programs, after.Programs, func(p *catalog.Program) string { return p.Name }, comparePrograms),
		Settings: string(was) != string(is),
	}
}

func compareLists[T any](before, after []T, name func(*T) string, compare func(before, after *T) []FieldChange) []Change {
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

func compareCourses(a, b *catalog.Course) (changes []FieldChange) {
	list := func(items []string) string { return strings.Join(items, "; ") }
	for _, field := range [...]FieldChange{
		{"code", a.Code, b.Code},
		{"title", a.Title, b.Title},
		{"credits", a.Credits.String(), b.Credits.String()},
		{"prerequisites", a.Prerequisites.String(), b.Prerequisites.String()},
		{"corequisites", a.Corequisites.String(), b.Corequisites.String()},
		{"taken with", list(a.StrictCorequisites), list(b.StrictCorequisites)},
		{"not with", list(a.Antirequisites), list(b.Antirequisites)},
		{"not after", list(a.NotAfter), list(b.NotAfter)},
		{"same as", list(a.SameAs), list(b.SameAs)},
		{"offered", a.Offered.String(), b.Offered.String()},
		{"repeat", strconv.Itoa(a.Repeat), strconv.Itoa(b.Repeat)},
		{"length", strconv.Itoa(a.Length), strconv.Itoa(b.Length)},
		{"tags", list(a.Tags), list(b.Tags)},
		{"description", a.Description, b.Description},
		{"wording", a.Wording, b.Wording},
		{"has an error", strconv.FormatBool(a.Broken), strconv.FormatBool(b.Broken)},
	} {
		if field.Before != field.After {
			changes = append(changes, field)
		}
	}
	return changes
}

func comparePrograms(a, b *catalog.Program) (changes []FieldChange) {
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
