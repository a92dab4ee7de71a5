package catalog

import "termwise/internal/catalog/rule"

// InSubject lists, in order, the courses of one subject, such as "CS".
func (c *Catalog) InSubject(subject string) []ID {
	var ids []ID
	for i, key := 0, rule.Key(subject); i < len(c.Courses); i++ {
		if rule.Key(c.Courses[i].Subject()) == key {
			ids = append(ids, ID(i))
		}
	}
	return ids
}
