package app

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/planner/plan"
	"termwise/internal/store"
)

var errNoCard = &Error{Invalid, "That course is no longer in the plan."}

// Step is one change to a plan, which Undo takes back whole. It names itself with a command.
type Step func(*draft) (label string, err error)

// draft is a plan while it is being changed. Its methods keep the case in step with the document.
type draft struct {
	store.Document
	Case *plan.Case
}

func newDraft(snap *Snapshot, document store.Document) (*draft, error) {
	student, err := plan.NewDraftCase(snap.Catalog, document.Request, time.Time{}) // a document names its start
	if err != nil {
		return nil, err
	}
	document.Proof = nil
	return &draft{document, student}, nil
}

// EditPlan stores a change to the revision of a plan that the user last saw. A change may leave
// the plan with problems, but never with a request that cannot be read.
func (a *App) EditPlan(ctx context.Context, user *User, id string, revision int, change Step) error {
	return a.changePlan(ctx, user, id, revision, func(saved *store.Plan) error {
		snap, err := a.snapshotAt(ctx, saved.Version)
		if err != nil {
			return err
		}
		saved.Change, err = promptly(ctx, a, "edit plan", func(context.Context) (string, error) {
			d, err := newDraft(snap, saved.Document)
			if err != nil {
				return "", err
			}
			label, err := change(d)
			if samePlan(d.Document, saved.Document) {
				d.Proof = saved.Proof
			}
			saved.Document = d.Document
			return label, err
		})
		return err
	})
}

// samePlan reports whether a proof of one document holds for the other, and tells no more than that does.
func samePlan(a, b store.Document) bool {
	return slices.Equal(a.Entries, b.Entries) && reflect.DeepEqual(a.Request, b.Request)
}

// ask gives the draft another request. Each entry keeps its date or, where that is no longer studied, takes the next.
func (d *draft) ask(request plan.Request) error {
	student, err := plan.NewDraftCase(d.Case.Catalog, request, time.Now())
	if err != nil {
		return err
	}
	entries := slices.Clone(d.Entries)
	for i := range entries {
		at, _ := student.Calendar.Index(d.Case.Calendar.Term(entries[i].Term))
		entries[i].Term = min(at, catalog.MaxTerms-1)
	}
	d.Request, d.Entries, d.Case = student.Request, entries, student
	return nil
}

// adjust is [draft.ask] for a change to a copy of the request, whose maps it may write to.
func (d *draft) adjust(change func(*plan.Request)) error {
	request := d.Request
	request.Pinned, request.Substitutions = writable(request.Pinned), writable(request.Substitutions)
	request.Credits, request.TermCredits = writable(request.Credits), writable(request.TermCredits)
	change(&request)
	return d.ask(request)
}

func writable[V any](shared map[string]V) map[string]V {
	own := make(map[string]V, len(shared))
	maps.Copy(own, shared)
	return own
}

// omitting copies a list, leaving out what matches.
func omitting[T any](list []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), matches)
}

func (d *draft) apply(edits ...planner.Edit) error {
	edited, err := planner.Draft{Request: d.Request, Entries: d.Entries}.Apply(d.Case, edits)
	if err != nil {
		return &Error{Invalid, err.Error()}
	}
	if d.Entries = edited.Entries; reflect.DeepEqual(edited.Request, d.Request) {
		return nil
	}
	return d.ask(edited.Request)
}

func (d *draft) taking(entry int) (*plan.Taking, error) {
	if entry < 0 || entry >= len(d.Entries) {
		return nil, errNoCard
	}
	return &d.layout().Takings[entry], nil
}

func (d *draft) course(code string) (catalog.ID, error) {
	cat := d.Case.Catalog
	id, ok := cat.Lookup(code)
	if !ok {
		return id, &Error{Invalid, fmt.Sprintf("The catalog has no course %q%s", code, catalog.DidYouMean(code, cat.Codes()))}
	}
	return id, nil
}

func checkTerm(term int) error {
	if term < 0 || term >= catalog.MaxTerms {
		return &Error{Invalid, fmt.Sprintf("A plan has at most %d terms.", catalog.MaxTerms)}
	}
	return nil
}

// names tells whether a typed term is the one at this index.
func (d *draft) names(term int) func(name string) bool {
	return func(name string) bool {
		named, err := d.Case.Catalog.Settings.ParseTerm(name)
		return err == nil && named == d.Case.Calendar.Term(term)
	}
}

// unpinTerms drops the pins to the terms from one index up to another.
func (d *draft) unpinTerms(from, to int) error {
	var edits []planner.Edit
	for _, pin := range d.Case.Pins {
		if from <= pin.Term && pin.Term < to {
			edits = append(edits, planner.Edit{Kind: planner.EditUnpin, Code: d.Case.Catalog.Course(pin.Course).Code})
		}
	}
	return d.apply(edits...)
}

// NotePlan sets the note on the whole plan.
func NotePlan(text string) Step {
	return func(d *draft) (_ string, err error) {
		d.Note, err = cleanNote(text)
		return "Change the plan’s note", err
	}
}

// SetRequest changes a plan's goal and limits, and leaves its courses where they are.
func SetRequest(request plan.Request) Step {
	return func(d *draft) (string, error) { return "Change the goal and limits", d.ask(request) }
}

func (d *draft) layout() *plan.Layout { return d.Case.Lay(d.Entries) }
