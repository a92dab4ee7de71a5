package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Earned is a completed course that counts.
type Earned struct {
	Course  catalog.ID // None where the catalog lacks it
	Code    string
	Credits credit.Amount
	Grade   string
	// Outside marks another institution's course, which counts toward totals only.
	Outside bool
}

// readRecord keeps the passes. A course passed more often than it earns credit keeps its best grades.
func (c *Case) readRecord() error {
	grades := c.Catalog.Settings.Grades
	for _, completed := range c.Request.Completed {
		if rule.Key(completed.Code) == "" {
			return &RequestError{"completed", "a course has no code"}
		}
		passes, known := grades.Passes(completed.Grade)
		if !known {
			return &RequestError{"completed", fmt.Sprintf("%s has the grade %q, which this catalog does not know: use a number or one of %s",
				completed.Code, completed.Grade, strings.Join(slices.Concat(grades.Ranked, grades.Pass, grades.Fail), ", "))}
		}
		if passes {
			c.earn(completed)
		}
	}
	return nil
}

func (c *Case) earn(completed Completed) {
	earned := Earned{Course: catalog.None, Code: cmp.Or(completed.CountsAs, completed.Code), Grade: completed.Grade}
	earned.Outside = completed.Institution != "" && completed.CountsAs == ""
	times := 1
	if id, ok := c.Catalog.Lookup(earned.Code); ok && !earned.Outside {
		course := c.Catalog.Course(id)
		earned.Course, earned.Code, earned.Credits, times = id, course.Code, c.creditsOf(id), c.repeats(id)
	}
	if completed.Credits != nil {
		earned.Credits = *completed.Credits
	}
	if !earned.Outside {
		key := c.identity(earned.Code)
		// Lines of unnamed transfer or exam credit often share one code, and each of them counts.
		if before := c.recordOf[key]; len(before) >= times && (earned.Course != catalog.None || earned.Credits == 0) {
			last := &c.Record[before[len(before)-1]]
			if reaches, _ := c.Catalog.Settings.Grades.Reaches(earned.Grade, last.Grade); reaches && last.Grade != "" {
				last.Grade = earned.Grade
			}
			return
		}
		c.recordOf[key] = append(c.recordOf[key], len(c.Record))
	}
	c.Record = append(c.Record, earned)
}

// courseIdentity is one course under any of its codes, in the catalog or not.
type courseIdentity struct {
	firstTwin  catalog.ID
	unknownKey string
}

func (c *Case) identity(code string) courseIdentity {
	if id, ok := c.Catalog.Lookup(code); ok {
		return c.identityOf(id)
	}
	return courseIdentity{catalog.None, rule.Key(code)}
}

func (c *Case) identityOf(id catalog.ID) courseIdentity {
	return courseIdentity{firstTwin: c.Catalog.Twins(id)[0]}
}

// RecordOf lists the indexes in [Case.Record] of a course's passes, under any of its codes.
func (c *Case) RecordOf(id catalog.ID) []int { return c.recordOf[c.identityOf(id)] }
