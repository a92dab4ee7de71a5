package app

import (
	"context"
	"fmt"
	"sync"

	"termwise/internal/catalog"
	"termwise/internal/catalog/prose"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner"
	"termwise/internal/store"
)

// Checked is a catalog with what is worked out from it alone. Requests share it, so nothing may modify it.
type Checked struct {
	Catalog *catalog.Catalog
	Report  *planner.CheckReport

	metrics  func() planner.Metrics
	index    func() *searchIndex
	findings func() map[string][]catalog.Finding // by code
	missing  func() map[string]bool
	// Reader reads prose that names the catalog's courses.
	Reader func() *prose.Reader
	// Suggestions are meanings for the conditions that its rules quote.
	Suggestions func() []prose.Suggestion
	// rankings remembers the whole catalog's [Measurements] by their [Column].
	rankings sync.Map
	// outlooks remembers an [Outlook] by its [outlookKey].
	outlooks sync.Map
}

// Snapshot is one version of a stored catalog.
type Snapshot struct {
	Info    store.Catalog
	Version store.Version
	*Checked
}

func newChecked(contents catalog.Contents) *Checked {
	cat := catalog.New(contents)
	report := planner.Check(cat)
	return &Checked{
		Catalog: cat, Report: report,
		missing:     sync.OnceValue(func() map[string]bool { return missingKeys(report.Findings) }),
		findings:    sync.OnceValue(func() map[string][]catalog.Finding { return findingsByCourse(report.Findings) }),
		metrics:     sync.OnceValue(func() planner.Metrics { return planner.MetricsOf(cat, nil) }),
		Reader:      sync.OnceValue(func() *prose.Reader { return prose.NewReader(cat.Courses) }),
		Suggestions: sync.OnceValue(func() []prose.Suggestion { return prose.SuggestMeanings(cat.Courses, cat.Settings) }),
		index:       sync.OnceValue(func() *searchIndex { return newSearchIndex(cat) }),
	}
}

func missingKeys(findings []catalog.Finding) map[string]bool {
	keys := map[string]bool{}
	for _, finding := range findings {
		if finding.Kind == catalog.UnknownCourse && len(finding.Courses) > 1 {
			keys[rule.Key(finding.Courses[1])] = true
		}
	}
	return keys
}

// Missing counts the courses that requisites name and the catalog lacks.
func (c *Checked) Missing() int { return len(c.missing()) }

// Knows reports whether the catalog has a course, or at least names it in a requisite.
func (c *Checked) Knows(code string) bool {
	_, listed := c.Catalog.Lookup(code)
	return listed || c.missing()[rule.Key(code)]
}

// size estimates the bytes held, indexes included.
func (c *Checked) size() int {
	const perCourse, perLeaf, copiesOfText = 1500, 150, 2
	size := perCourse * (len(c.Catalog.Courses) + len(c.Catalog.Programs))
	addRule := func(r *rule.Rule) {
		for range r.Leaves() {
			size += perLeaf
		}
	}
	for _, program := range c.Catalog.Programs {
		for _, requirement := range program.Requirements {
			addRule(requirement.Rule)
		}
	}
	for i := range c.Catalog.Courses {
		course := &c.Catalog.Courses[i]
		addRule(course.Prerequisites)
		addRule(course.Corequisites)
		size += copiesOfText * (len(course.Title) + len(course.Description) + len(course.Wording))
	}
	return size
}

// snapshot loads a version that the caller has authorised. Requests that arrive together load it once.
func (a *App) snapshot(ctx context.Context, info store.Catalog) (*Snapshot, error) {
	id := info.Version.ID
	if checked, ok := a.snapshots.get(id); ok {
		return &Snapshot{info, info.Version, checked}, nil
	}
	loaded, err, _ := a.loading.Do(fmt.Sprint(id), func() (any, error) {
		return promptly(context.WithoutCancel(ctx), a, "load catalog", func(ctx context.Context) (*Checked, error) {
			contents, err := a.store.Contents(ctx, id)
			if err != nil {
				return nil, err
			}
			checked := newChecked(contents)
			a.keep(id, checked)
			return checked, nil
		})
	})
	if err != nil {
		return nil, lookupError(err, "catalog")
	}
	return &Snapshot{info, info.Version, loaded.(*Checked)}, nil
}

// snapshotAt loads the version that an authorised plan or result names.
func (a *App) snapshotAt(ctx context.Context, version store.VersionID) (*Snapshot, error) {
	info, err := a.store.CatalogAt(ctx, version)
	if err != nil {
		return nil, lookupError(err, "catalog")
	}
	return a.snapshot(ctx, info)
}
