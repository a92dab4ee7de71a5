package planner

import (
	"fmt"
	"maps"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
)

// Draft is a plan that a student is working on.
type Draft struct {
	Request plan.Request `json:"request"`
	Entries []plan.Entry `json:"entries"`
}

// EditKind says which fields of an [Edit] apply.
type EditKind string

// The kinds of edit.
const (
	EditMove   EditKind = "move"   // Entry, to Term; a pin moves with it
	EditRemove EditKind = "remove" // Entry, and its pin
	EditAdd    EditKind = "add"    // Code, in Term
	EditFill   EditKind = "fill"   // a placeholder of Credits, in Term
	EditCap    EditKind = "cap"    // Credits, for Term alone; 0 takes the term off
	EditExcuse EditKind = "excuse" // Code, from its requisites
	EditUnpin  EditKind = "unpin"  // Code
	EditAllow  EditKind = "allow"  // Code, no longer avoided or waived
	EditExtend EditKind = "extend" // the plan's fixed length, to end with Term
)

// Edit is one change to a [Draft].
type Edit struct {
	Kind    EditKind      `json:"kind"`
	Entry   int           `json:"entry,omitempty"`
	Code    string        `json:"code,omitempty"`
	Term    int           `json:"term,omitempty"`
	Credits credit.Amount `json:"credits,omitempty"`
}

// Apply returns the draft with the edits made. The case is the draft's own. Every Edit.Entry counts in the
// entries as they were, and new entries go last.
func (d Draft) Apply(c *plan.Case, edits []Edit) (Draft, error) {
	before := len(d.Entries)
	d.Entries = slices.Clone(d.Entries)
	const removed = -1 // the term of an entry that is to go
	for _, edit := range edits {
		if edit.Entry < 0 || edit.Entry >= before && (edit.Kind == EditMove || edit.Kind == EditRemove) {
			return Draft{}, fmt.Errorf("the plan has no card %d", edit.Entry+1)
		}
		if edit.Term < 0 || edit.Term >= catalog.MaxTerms {
			return Draft{}, fmt.Errorf("term %d is outside the limit of 1 to %d", edit.Term+1, catalog.MaxTerms)
		}
		switch edit.Kind {
		case EditMove, EditRemove:
			was := d.Entries[edit.Entry]
			if d.Entries[edit.Entry].Term = edit.Term; edit.Kind == EditRemove {
				d.Entries[edit.Entry].Term = removed
			}
			if leavesPin(c, was, d.Entries) {
				if unpin(c.Catalog, &d.Request, was.Code); edit.Kind == EditMove {
					d.Request.Pinned[was.Code] = c.TermName(edit.Term)
				}
			}
		case EditAdd:
			d.Entries = append(d.Entries, plan.Entry{Code: edit.Code, Term: edit.Term})
		case EditFill:
			d.Entries = append(d.Entries, plan.Entry{Custom: true, Title: "Free elective", Credits: edit.Credits, Term: edit.Term})
		case EditCap:
			setTermCap(c, &d.Request, edit.Term, edit.Credits)
		case EditExcuse:
			d.Request.Excused = append(slices.Clip(d.Request.Excused), edit.Code)
		case EditUnpin:
			unpin(c.Catalog, &d.Request, edit.Code)
		case EditAllow:
			allow(c.Catalog, &d.Request, edit.Code)
		case EditExtend:
			d.Request.Terms = edit.Term + 1
		default:
			return Draft{}, fmt.Errorf("%q is not a kind of edit", edit.Kind)
		}
	}
	d.Entries = slices.DeleteFunc(d.Entries, func(entry plan.Entry) bool { return entry.Term == removed })
	return d, nil
}

// leavesPin reports whether an entry met a pin that none of the entries meets now.
func leavesPin(c *plan.Case, was plan.Entry, now []plan.Entry) bool {
	placement := func(entry plan.Entry) plan.Placement {
		if id, ok := c.Catalog.Lookup(entry.Code); ok && !entry.Custom {
			return plan.Placement{Course: id, Term: entry.Term}
		}
		return plan.Placement{Course: catalog.None}
	}
	pin := placement(was)
	return slices.Contains(c.Pins, pin) && !slices.ContainsFunc(now, func(entry plan.Entry) bool { return placement(entry) == pin })
}

// sameCourse tells whether another code names the same course as this one.
func sameCourse(cat *catalog.Catalog, code string) func(other string) bool {
	id, known := cat.Lookup(code)
	return func(other string) bool {
		if otherID, ok := cat.Lookup(other); ok && known {
			return cat.Twins(id)[0] == cat.Twins(otherID)[0]
		}
		return rule.Key(code) == rule.Key(other)
	}
}

// The functions that change a request copy what they change, since requests share their lists and maps.

func unpin(cat *catalog.Catalog, request *plan.Request, code string) {
	id, _ := cat.Lookup(code)
	request.Pinned = maps.Clone(request.Pinned)
	maps.DeleteFunc(request.Pinned, func(pinned, _ string) bool {
		other, _ := cat.Lookup(pinned)
		return other == id
	})
}

func allow(cat *catalog.Catalog, request *plan.Request, code string) {
	request.Avoid = slices.DeleteFunc(slices.Clone(request.Avoid), sameCourse(cat, code))
	request.Waived = slices.DeleteFunc(slices.Clone(request.Waived), sameCourse(cat, code))
}

func setTermCap(c *plan.Case, request *plan.Request, term int, most credit.Amount) {
	caps := map[string]credit.Amount{c.TermName(term): most}
	for name, value := range request.TermCredits {
		if named, err := c.Catalog.Settings.ParseTerm(name); err != nil || named != c.Calendar.Term(term) {
			caps[name] = value
		}
	}
	request.TermCredits = caps
}

// Describe says what some edits do, as one command. [Draft.Apply] must have accepted them.
func Describe(l *plan.Layout, edits []Edit) string { return fixOf(l, edits).Label }

// editWords says what an edit does, as a command.
func editWords(l *plan.Layout, edit Edit) string {
	term := l.Case.TermName(edit.Term)
	switch edit.Kind {
	case EditMove:
		return "Move " + l.Takings[edit.Entry].Name() + " to " + term
	case EditRemove:
		t := &l.Takings[edit.Entry]
		return "Remove " + t.Name() + " from " + l.Case.TermName(t.Term)
	case EditAdd:
		return "Add " + edit.Code + " to " + term
	case EditFill:
		return "Add a free elective of " + edit.Credits.Words() + " to " + term
	case EditCap:
		if edit.Credits == 0 {
			return "Take " + term + " off"
		}
		return "Allow " + edit.Credits.Words() + " in " + term
	case EditExcuse:
		return "I have permission to take " + edit.Code
	case EditUnpin:
		return "Unpin " + edit.Code
	case EditAllow:
		return "Allow " + edit.Code
	}
	return "Let the plan run to " + term
}
