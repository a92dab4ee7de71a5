package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

// details are the parts of a course that have no column of their own.
type details struct {
	Tags               []string         `json:"tags,omitempty"`
	StrictCorequisites []string         `json:"strict_corequisites,omitempty"`
	Antirequisites     []string         `json:"antirequisites,omitempty"`
	NotAfter           []string         `json:"not_after,omitempty"`
	SameAs             []string         `json:"same_as,omitempty"`
	OfferedIn          []catalog.Window `json:"offered_in,omitempty"`
	NotOfferedIn       []catalog.Window `json:"not_offered_in,omitempty"`
	NeverOffered       bool             `json:"never_offered,omitempty"`
	Repeat             int              `json:"repeat,omitempty"`
	Length             int              `json:"length,omitempty"`
	ExternalID         string           `json:"external_id,omitempty"`
	Broken             bool             `json:"broken,omitempty"`
}

type digest [16]byte

// courseRow is a course on its way into the database.
type courseRow struct {
	*catalog.Course
	id                                   int64
	digest                               digest
	prerequisites, corequisites, details string
}

func newCourseRow(c *catalog.Course) (courseRow, error) {
	data, err := json.Marshal(details{
		c.Tags, c.StrictCorequisites, c.Antirequisites, c.NotAfter, c.SameAs,
		c.Offered.In, c.Offered.NotIn, c.Offered.Never, c.Repeat, c.Length, c.ExternalID, c.Broken,
	})
	if err != nil {
		return courseRow{}, err
	}
	row := courseRow{Course: c, prerequisites: c.Prerequisites.String(), corequisites: c.Corequisites.String(), details: string(data)}
	hash := sha256.New()
	for _, text := range []string{c.Code, c.Title, c.Description, c.Credits.String(), row.prerequisites, row.corequisites, c.Wording, row.details} {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	row.digest = digest(hash.Sum(nil))
	return row, nil
}

const selectCourses = `SELECT file_row, code, title, description, min_credits, max_credits, prerequisites, corequisites, wording, details
	FROM version_courses WHERE version_id = ? ORDER BY run, id`

func scanCourse(rows *sql.Rows, c *catalog.Course) error {
	var prerequisites, corequisites string
	var d details
	err := rows.Scan(&c.Row, &c.Code, &c.Title, &c.Description, &c.Credits.Min, &c.Credits.Max, &prerequisites, &corequisites, &c.Wording, asJSON(&d))
	if err != nil {
		return err
	}
	c.Tags, c.StrictCorequisites, c.Antirequisites, c.NotAfter, c.SameAs = d.Tags, d.StrictCorequisites, d.Antirequisites, d.NotAfter, d.SameAs
	c.Offered = catalog.Offering{In: d.OfferedIn, NotIn: d.NotOfferedIn, Never: d.NeverOffered}
	c.Repeat, c.Length, c.ExternalID, c.Broken = d.Repeat, d.Length, d.ExternalID, d.Broken
	if c.Prerequisites, err = rule.Parse(prerequisites); err != nil {
		return fmt.Errorf("%s: %w", c.Code, err)
	}
	if c.Corequisites, err = rule.Parse(corequisites); err != nil {
		return fmt.Errorf("%s: %w", c.Code, err)
	}
	return nil
}

// appendPrerequisites adds the values of a course's rows in the prerequisites table.
func (r *courseRow) appendPrerequisites(values []any) []any {
	for _, requisite := range []*rule.Rule{r.Prerequisites, r.Corequisites} {
		for leaf := range requisite.Leaves() {
			timing := "before"
			if leaf.Concurrent || requisite == r.Corequisites {
				timing = "by then"
			}
			if leaf.Kind == rule.KindCourse {
				values = append(values, r.id, rule.Key(leaf.Code), timing)
			}
		}
	}
	for _, code := range r.StrictCorequisites {
		values = append(values, r.id, rule.Key(code), "same term")
	}
	return values
}
