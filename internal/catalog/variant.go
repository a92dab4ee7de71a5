package catalog

import "slices"

// Variant is a copy with some courses offered in every term and some free of their antirequisites,
// for asking what stands in a plan's way.
func (c *Catalog) Variant(alwaysOffered []ID, compatible [][2]ID) *Catalog {
	variant := *c
	variant.alwaysOffered = slices.Sorted(slices.Values(alwaysOffered))
	if len(compatible) > 0 {
		variant.excludes = slices.Clone(c.excludes)
		for _, pair := range compatible {
			for i, id := range pair {
				others := &variant.excludes[c.twins[id][0]]
				*others = slices.DeleteFunc(slices.Clone(*others), func(other ID) bool { return c.twins[other][0] == c.twins[pair[1-i]][0] })
			}
		}
	}
	return &variant
}

// EveryTerm is an offering that holds every term, whatever an empty cell means.
func EveryTerm() Offering {
	var offering Offering
	for _, season := range Seasons {
		offering.In = append(offering.In, Window{Season: season})
	}
	return offering
}

// Offered is when a course runs. In a variant that may differ from what the course says.
func (c *Catalog) Offered(id ID) Offering {
	if _, always := slices.BinarySearch(c.alwaysOffered, id); always {
		return everyTerm
	}
	return c.Courses[id].Offered
}

var everyTerm = EveryTerm()
