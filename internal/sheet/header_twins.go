package sheet

import (
	"fmt"
	"slices"
)

// twins are two columns for a field that has one value, such as two headed "credits".
type twins struct{ first, second int }

func (h *header) twins() []twins {
	var found []twins
	for i, field := range h.fields {
		if field != Ignored && !field.manyColumns() && h.column(field) < i {
			found = append(found, twins{h.column(field), i})
		}
	}
	return found
}

// reconcile puts in the first of each pair of columns what either holds. It is an error for them to disagree.
func (h *header) reconcile(r row, pairs []twins) error {
	for _, pair := range pairs {
		switch first, second := r.at(pair.first), r.at(pair.second); {
		case second == "" || sameValue(h.fields[pair.first], first, second):
		case saysNothing(first):
			r.cells[pair.first] = second
		case !saysNothing(second):
			return &Error{File: h.name(), Row: r.number, Columns: h.columns(), Cause: fmt.Sprintf(
				"columns %d (%s) and %d (%s) are for the same thing, but one has %q and the other %q: remove or rename one of them",
				pair.first+1, h.at(pair.first), pair.second+1, h.at(pair.second), clipped(first), clipped(second))}
		}
	}
	return nil
}

// manyColumns reports whether the field is a list, whose entries may each have a column.
func (f Field) manyColumns() bool {
	return f.requisite() || slices.Contains([]Field{Tags, Offered, requirementRule, studentPrograms, studentMinors, completedList, currentList}, f)
}
