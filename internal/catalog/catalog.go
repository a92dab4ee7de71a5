// Package catalog is an institution's courses, programs and settings, as an immutable snapshot.
//
// A [Catalog] is safe for concurrent use. Nothing that it holds or returns may be modified.
package catalog

import (
	"slices"
	"strings"

	"termwise/internal/catalog/rule"
)

// The limits on a catalog and on a plan.
const (
	MaxCourses = 200_000
	MaxTerms   = 400
)

// ID is a course's position in [Catalog.Courses].
type ID int32

// None stands for a course that the catalog lacks.
const None ID = -1

// Contents is what a catalog is made from.
type Contents struct {
	Courses  []Course // with distinct keys
	Programs []Program
	Settings Settings
	// Findings are those that only the reader of the file could make.
	Findings []Finding
}

// Catalog is its contents, with the indexes that planning needs.
type Catalog struct {
	Contents

	ids      map[string]ID // by key, also of cross-listed codes that have no row
	names    []name        // the same, in order of key
	twins    [][]ID
	excludes [][]ID
	// alwaysOffered is set, in order, only in a variant.
	alwaysOffered []ID
}

type name struct {
	key string
	id  ID
}

// New indexes the contents, which it takes over.
func New(contents Contents) *Catalog {
	c := &Catalog{Contents: contents, ids: make(map[string]ID, len(contents.Courses))}
	for i := range c.Courses {
		course := &c.Courses[i]
		course.Repeat, course.Length = max(course.Repeat, 1), max(course.Length, 1)
		c.addName(course.Code, ID(i))
	}
	c.joinCrossListings()
	c.mirrorExclusions()
	slices.SortFunc(c.names, func(a, b name) int { return strings.Compare(a.key, b.key) })
	return c
}

// addName gives a code to a course unless one has it already, and returns the course that has it.
func (c *Catalog) addName(code string, id ID) ID {
	key := rule.Key(code)
	if known, ok := c.ids[key]; ok {
		return known
	}
	c.ids[key] = id
	c.names = append(c.names, name{key, id})
	return id
}

// joinCrossListings groups the rows by union-find, each group under its first row.
func (c *Catalog) joinCrossListings() {
	ids := make([]ID, len(c.Courses))
	for i := range ids {
		ids[i] = ID(i)
	}
	parent := slices.Clone(ids)
	first := func(id ID) ID {
		for parent[id] != id {
			parent[id] = parent[parent[id]]
			id = parent[id]
		}
		return id
	}
	for _, id := range ids {
		for _, code := range c.Courses[id].SameAs {
			mine, theirs := first(id), first(c.addName(code, id))
			parent[max(mine, theirs)] = min(mine, theirs)
		}
	}
	c.twins = make([][]ID, len(ids))
	for _, id := range ids {
		if head := first(id); head == id {
			c.twins[id] = ids[id : id+1 : id+1]
		} else {
			c.twins[head] = append(c.twins[head], id)
		}
	}
	for _, id := range ids {
		c.twins[id] = slices.Clip(c.twins[first(id)])
	}
}

func (c *Catalog) mirrorExclusions() {
	c.excludes = make([][]ID, len(c.Courses))
	for i := range c.Courses {
		mine := c.twins[i][0]
		for _, code := range c.Courses[i].Antirequisites {
			if other, ok := c.Lookup(code); ok && c.twins[other][0] != mine {
				theirs := c.twins[other][0]
				c.excludes[mine], c.excludes[theirs] = append(c.excludes[mine], theirs), append(c.excludes[theirs], mine)
			}
		}
	}
	for i, ids := range c.excludes {
		c.excludes[i] = c.withTwins(ids)
	}
}

// withTwins lists, in order and once each, the twins of some first rows. It reorders its argument.
func (c *Catalog) withTwins(firsts []ID) []ID {
	slices.Sort(firsts)
	var ids []ID
	for _, id := range slices.Compact(firsts) {
		ids = append(ids, c.twins[id]...)
	}
	slices.Sort(ids)
	return slices.Clip(ids)
}

// Course returns the course with this id.
func (c *Catalog) Course(id ID) *Course { return &c.Courses[id] }

// Lookup finds a course by its code, or by a cross-listed code that has no row of its own.
func (c *Catalog) Lookup(code string) (ID, bool) {
	if id, ok := c.ids[string(rule.AppendKey(make([]byte, 0, 32), code))]; ok {
		return id, true
	}
	return None, false
}

// Twins lists the rows that are one course under several codes, in order and with id among them.
func (c *Catalog) Twins(id ID) []ID { return c.twins[id] }

// Excludes lists, in order, the courses that cannot be taken as well as this one.
func (c *Catalog) Excludes(id ID) []ID { return c.excludes[c.twins[id][0]] }

// Program finds a program by name, ignoring letter case and spacing.
func (c *Catalog) Program(name string) (*Program, bool) {
	name = strings.Join(strings.Fields(name), " ")
	for i := range c.Programs {
		if strings.EqualFold(c.Programs[i].Name, name) {
			return &c.Programs[i], true
		}
	}
	return nil, false
}

// Members lists a pool's courses in order. A course is in it, or left out of it, under any of its codes.
func (c *Catalog) Members(pool rule.Pool) []ID {
	from := pool.From
	if len(from) == 0 {
		from = []string{"*"}
	}
	except := c.matching(pool.Except)
	return slices.DeleteFunc(c.matching(from), func(id ID) bool {
		_, leftOut := slices.BinarySearch(except, id)
		return leftOut
	})
}

func (c *Catalog) matching(patterns []string) []ID {
	var ids []ID
	for _, text := range patterns {
		if id, ok := c.Lookup(text); ok {
			ids = append(ids, c.twins[id][0])
			continue
		}
		pattern := rule.NewPattern(text)
		first, _ := slices.BinarySearchFunc(c.names, pattern.Prefix, func(n name, prefix string) int { return strings.Compare(n.key, prefix) })
		for _, n := range c.names[first:] {
			if !strings.HasPrefix(n.key, pattern.Prefix) {
				break
			}
			if pattern.Matches(n.key, c.Courses[n.id].Tags) {
				ids = append(ids, c.twins[n.id][0])
			}
		}
	}
	return c.withTwins(ids)
}
