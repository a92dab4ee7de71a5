package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner"
	"termwise/internal/sched"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

// CatalogEdit is one change to a catalog: a [CourseEdit], [ProgramEdit], [SettingsEdit] or [Restoration].
type CatalogEdit interface {
	// apply changes the draft, whose lists are copies of those of base, and gives it a note.
	apply(base *Checked, draft *store.Draft) error
	// overwrites picks, from what others have changed, what this edit would undo.
	overwrites(others Difference) []Change
}

// ClashError is the error for an edit of something that was changed since the editor saw it.
type ClashError struct {
	// Theirs is what was changed, up to the version with the number Newest.
	Theirs []Change
	Newest int
}

func (c *ClashError) Error() string { return c.Unwrap().Error() }

// Unwrap gives the message for users.
func (c *ClashError) Unwrap() error {
	return &Error{Conflict, "This was changed by someone else, or in another tab, while you were editing. Nothing of yours is saved yet."}
}

// LoopError is the error for an edit that would close a cycle.
type LoopError struct {
	// Catalog is as it would have been.
	Catalog *catalog.Catalog
	catalog.Finding
}

func (l *LoopError) Error() string { return l.Unwrap().Error() }

// Unwrap gives the message for users.
func (l *LoopError) Unwrap() error { return &Error{Invalid, "That would close a cycle. " + l.Message} }

// ErrMovedOn says that a catalog has had another version since a proposal was made, which must then be made again.
var ErrMovedOn = &Error{Conflict, "The catalog was changed while you were looking, so nothing was saved."}

// Proposal is an edit with its effects. It is kept in memory until it is saved.
type Proposal struct {
	Edit CatalogEdit
	// Base is the catalog as of the version that it would follow.
	Base store.Catalog
	Note string
	// After is the catalog as it would be.
	After      *Checked
	Difference Difference
	// Findings are the errors and warnings that the edit brings.
	Findings []catalog.Finding
	Effects

	reading store.Reading
}

// CatalogToEdit loads the newest version of a catalog that the user may change.
func (a *App) CatalogToEdit(ctx context.Context, user *User, id string) (*Snapshot, error) {
	return a.openCatalog(ctx, user, id, Edit)
}

// Propose applies an edit to a catalog's newest version, stores nothing, and starts to work out its effects. Seen is the
// number of the version that the editor was shown. The error is a *[ClashError] where the same thing has changed since.
func (a *App) Propose(ctx context.Context, user *User, catalogID string, seen int, edit CatalogEdit) (*Job[*Proposal], error) {
	base, err := a.CatalogToEdit(ctx, user, catalogID)
	if err != nil {
		return nil, err
	}
	if seen != base.Version.Number {
		others, err := a.CompareVersions(ctx, base, seen, base.Version.Number)
		if err != nil {
			return nil, err
		}
		if theirs := edit.overwrites(others); len(theirs) > 0 {
			return nil, &ClashError{theirs, base.Version.Number}
		}
	}
	source := base
	if restoration, ok := edit.(Restoration); ok {
		if source, err = a.numbered(ctx, base, restoration.Number); err != nil {
			return nil, err
		}
	}
	reading, err := a.store.Reading(ctx, source.Version.ID)
	if err != nil {
		return nil, err
	}
	proposal, err := promptly(ctx, a, "apply edit", func(context.Context) (*Proposal, error) { return propose(base, source.Checked, reading, edit) })
	if err != nil {
		return nil, err
	}
	owner := user.Owner
	return startJob(a, user, "find effects", func(p *Proposal) int { return p.After.size() }, func(ctx context.Context, report func(done, total int)) (_ *Proposal, err error) {
		if !proposal.Difference.bearsOnPlans() {
			return proposal, nil
		}
		if err := a.findProgramEffects(ctx, base, proposal, report); err != nil {
			return nil, err
		}
		sched.Block(ctx, func() { err = a.findPlanEffects(ctx, owner, base, proposal) })
		return proposal, err
	})
}

// propose applies an edit to source, to make the version after base.
func propose(base *Snapshot, source *Checked, reading store.Reading, edit CatalogEdit) (*Proposal, error) {
	contents := source.Catalog.Contents
	contents.Courses, contents.Programs, contents.Findings = slices.Clone(contents.Courses), slices.Clone(contents.Programs), slices.Clone(contents.Findings)
	draft := store.Draft{Contents: &contents, Reading: reading}
	if err := edit.apply(source, &draft); err != nil {
		return nil, err
	}
	p := &Proposal{Edit: edit, Base: base.Info, Note: draft.Note, After: newChecked(contents), reading: draft.Reading}
	if p.Difference = Compare(base.Catalog, p.After.Catalog); p.Difference.Empty() {
		return nil, &Error{Invalid, "That would change nothing."}
	}
	if loop, closed := closedLoop(source, p.After, edit); closed {
		return nil, &LoopError{p.After.Catalog, loop}
	}
	known := map[string]bool{}
	for _, finding := range base.Report.Findings {
		known[finding.Message] = true
	}
	for _, finding := range p.After.Report.Findings {
		if finding.Severity != catalog.Note && !known[finding.Message] {
			p.Findings = append(p.Findings, finding)
		}
	}
	return p, nil
}

// closedLoop finds a cycle that an edit makes: through a course that could be taken, or through one that was blocked already or is new.
func closedLoop(before, after *Checked, edit CatalogEdit) (catalog.Finding, bool) {
	for _, finding := range after.Report.Findings {
		if finding.Kind == catalog.Cycle && slices.ContainsFunc(finding.Courses, before.wasFree) {
			return finding, true
		}
	}
	if e, ok := edit.(CourseEdit); ok && e.Fate == Keep {
		was, existed := row(before.Catalog, e.Was)
		if !existed {
			was = catalog.None
		}
		if id, listed := after.Catalog.Lookup(e.Cells[sheet.Code]); listed && after.Report.Layer[id] == planner.NoLayer {
			return planner.NewLoop(before.Catalog, after.Catalog, was, id)
		}
	}
	return catalog.Finding{}, false
}

// wasFree reports whether a course could be taken.
func (c *Checked) wasFree(code string) bool {
	id, listed := c.Catalog.Lookup(code)
	return listed && c.Report.Layer[id] != planner.NoLayer
}

// Proposal finds the working out of an edit.
func (a *App) Proposal(user *User, id string) (*Job[*Proposal], error) {
	return findJob[*Job[*Proposal]](a, user, id)
}

// SaveProposal stores a proposal as the catalog's next version. The error is [ErrMovedOn] where another came first.
func (a *App) SaveProposal(ctx context.Context, user *User, p *Proposal) error {
	info, err := a.catalogInfo(ctx, user, p.Base.ID, Edit)
	if err != nil {
		return err
	}
	info.Version = p.Base.Version
	if _, err = a.publish(ctx, store.Draft{Catalog: info, Reading: p.reading, Note: p.Note}, p.After); errors.Is(err, errOvertaken) {
		return ErrMovedOn
	}
	return err
}

// Restoration brings back an earlier version as the next one.
type Restoration struct{ Number int }

func (r Restoration) apply(_ *Checked, draft *store.Draft) error { //nolint:unparam // other edits can fail
	draft.Note = fmt.Sprintf("Restored version %d", r.Number)
	return nil
}

// overwrites is empty, since a restoration's preview lists all that it undoes.
func (Restoration) overwrites(Difference) []Change { return nil }

// SettingsEdit replaces a catalog's settings, for later imports too.
type SettingsEdit struct{ catalog.Settings }

func (e SettingsEdit) apply(_ *Checked, draft *store.Draft) error {
	if err := e.Validate(); err != nil {
		return &Error{Invalid, err.Error()}
	}
	draft.Contents.Settings, draft.Reading.Settings, draft.Note = e.Settings, &e.Settings, "Changed the settings"
	return nil
}

func (SettingsEdit) overwrites(others Difference) []Change { return others.Settings }
