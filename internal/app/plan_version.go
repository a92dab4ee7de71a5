package app

import (
	"context"
	"fmt"
	"slices"

	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/store"
)

// VersionMove is what would come of moving a plan to its catalog's newest version.
type VersionMove struct {
	To *Snapshot
	Carried
	// Gained and Settled are the problems that the move brings, and those that it ends.
	Gained, Settled []string
	// Retired are the plan's courses that are gone, or never offered again. They stay in the plan.
	Retired []string
	// Changes are those to the settings, and to the plan's own programs and courses.
	Changes []Change
}

// PreviewVersionMove works out the move of a plan that the user has loaded, and stores nothing.
func (a *App) PreviewVersionMove(ctx context.Context, user *User, saved SavedPlan) (VersionMove, error) {
	from := saved.Snapshot
	to, err := a.Catalog(ctx, user, from.Info.ID)
	if err != nil || to.Version.ID == from.Version.ID {
		return VersionMove{To: to}, err
	}
	move := VersionMove{To: to, Carried: a.carry(ctx, saved.Stored.Document, from.Catalog, to.Catalog)}
	var had []string
	for _, problem := range saved.Problems {
		had = append(had, problem.Message)
	}
	if move.Gained = without(move.Problems, had); move.Refusal == "" && !move.Unchecked {
		move.Settled = without(had, move.Problems)
	}
	planned := map[string]bool{}
	for _, code := range planner.CodesOf(from.Catalog, saved.Layout.Courses()) {
		planned[rule.Key(code)] = true
		if id, ok := to.Catalog.Lookup(code); !ok || to.Catalog.Course(id).Offered.Never {
			move.Retired = append(move.Retired, code)
		}
	}
	difference, err := a.CompareVersions(ctx, from, from.Version.Number, to.Version.Number)
	difference.Programs = changesTo(difference.Programs, saved.Stored.Request.Programs...)
	difference.Courses = slices.DeleteFunc(difference.Courses, func(c Change) bool { return !planned[rule.Key(c.Name)] })
	move.Changes = difference.All()
	return move, err
}

// MoveToVersion puts a plan on the version of its catalog that has this number.
func (a *App) MoveToVersion(ctx context.Context, user *User, id string, revision, number int) error {
	return a.changePlan(ctx, user, id, revision, func(saved *store.Plan) error {
		if _, err := a.catalogInfo(ctx, user, saved.CatalogID, View); err != nil {
			return err
		}
		from, err := a.snapshotAt(ctx, saved.Version)
		if err != nil {
			return err
		}
		to, err := a.numbered(ctx, from, number)
		if err != nil {
			return err
		}
		carried := a.carry(ctx, saved.Document, from.Catalog, to.Catalog)
		if carried.Refusal != "" {
			return &Error{Invalid, carried.Refusal}
		}
		saved.Version, saved.Document, saved.Change = to.Version.ID, carried.document, fmt.Sprintf("Move to version %d", number)
		return nil
	})
}
