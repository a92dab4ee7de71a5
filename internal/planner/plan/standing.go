package plan

import (
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// AlreadyMeets reports whether the student meets a requisite, or any part of one, with nothing planned or assumed.
func (c *Case) AlreadyMeets(requisite *rule.Rule) bool {
	found := c.resolve(requisite, inRequisite)
	return found.tier == checked && found.need.Met(OnlyEarned)
}

// CanStartWith reports whether the student could take a new course in the first term, with nothing assumed.
// A corequisite counts where its own prerequisites are met and it runs then too.
func (c *Case) CanStartWith(id catalog.ID) bool {
	return c.opensFirst(id, func(other catalog.ID) bool {
		return c.opensFirst(other, func(catalog.ID) bool { return true })
	})
}

func (c *Case) opensFirst(id catalog.ID, alongside func(catalog.ID) bool) bool {
	if !c.Runs(id, 0) {
		return false
	}
	option := c.Option(id)
	return option.Bar == BarNone && !option.Retake && !option.Assumption && option.Need.Met(func(leaf *Need) int64 {
		if leaf.Timing != Before && leaf.Named() && slices.ContainsFunc(leaf.Pool.Courses, alongside) {
			return leaf.Amount
		}
		return leaf.Earned
	})
}
