package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mattn/go-sqlite3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
)

func mustOpen(t testing.TB, dir string) *Store {
	s, err := Open(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func count(t *testing.T, s *Store, from string) (n int) {
	require.NoError(t, s.readers.QueryRow(`SELECT count(*) FROM `+from).Scan(&n))
	return n
}

// chain is a draft in which each course needs either of the two before it.
func chain(courses int) Draft {
	contents := &catalog.Contents{Settings: catalog.InferSettings(nil)}
	for i := range courses {
		course := catalog.Course{
			Code: fmt.Sprint("CS ", i), Title: "A course", Description: strings.Repeat("About it. ", 20), Credits: credit.Exactly(300), Row: i + 2,
		}
		if i >= 2 {
			course.Prerequisites = rule.Any(rule.Course(fmt.Sprint("CS ", i-1)), rule.Course(fmt.Sprint("CS ", i-2)))
		}
		contents.Courses = append(contents.Courses, course)
	}
	return Draft{Catalog: Catalog{ID: NewID(), Owner: ServerOwner, Name: "Chain"}, Contents: contents}
}

func mustPublish(t testing.TB, s *Store, draft Draft) Catalog {
	published, err := s.Publish(t.Context(), draft)
	require.NoError(t, err)
	return published
}

func assertHolds(t *testing.T, s *Store, version Version, want *catalog.Contents) {
	got, err := s.Contents(t.Context(), version.ID)
	require.NoError(t, err)
	assert.Equal(t, *want, got)
}

func TestEveryFieldSurvivesReopening(t *testing.T) {
	needs, err := rule.Parse(`A (min C) and (B (concurrent) or "consent") and 6 credits from (CS 3xx)`)
	require.NoError(t, err)
	course := catalog.Course{
		Code: "X'); --", Title: "<b>\x00é", Description: "Two\nlines", Tags: []string{"lab"}, Credits: credit.Range{Min: 150, Max: 400},
		Prerequisites: needs, Corequisites: rule.Course("C"), StrictCorequisites: []string{"D"}, Antirequisites: []string{"E"},
		NotAfter: []string{"F"}, SameAs: []string{"G"}, Repeat: 2, Length: 3, Wording: "A and so on", ExternalID: "7", Row: 9, Broken: true,
		Offered: catalog.Offering{In: []catalog.Window{{Season: catalog.Fall, Years: catalog.OddYears}}, NotIn: []catalog.Window{{Years: 2031}}, Never: true},
	}
	for field, value := range reflect.ValueOf(course).Fields() {
		require.False(t, value.IsZero(), "set %s here, and store it", field.Name)
	}
	draft := chain(0)
	draft.Reading.Corrections = []sheet.Correction{{Course: "X", Wording: "text", Rule: "A"}}
	draft.Contents.Courses = []catalog.Course{course, {Code: "No row"}, {Code: "Nor here"}, {Code: "Later", Row: 2}}
	draft.Contents.Programs = []catalog.Program{{Name: "Major", Requirements: []catalog.Requirement{{Name: "Core", Rule: needs, Overlap: true}}}}
	draft.Contents.Findings = []catalog.Finding{catalog.NewFinding(catalog.BadValue, 9, "bad", "X")}
	draft.Contents.Settings.SeasonNames = map[catalog.Season]string{catalog.Fall: "T3"}
	draft.Contents.Settings.Meanings = map[string]*rule.Rule{"junior": needs}
	dir := filepath.Join(t.TempDir(), "odd ?#% name")
	first := mustOpen(t, dir)
	published := mustPublish(t, first, draft)
	require.NoError(t, first.Close())

	s := mustOpen(t, dir)
	assertHolds(t, s, published.Version, draft.Contents)
	reading, err := s.Reading(t.Context(), published.Version.ID)
	require.NoError(t, err)
	assert.Equal(t, draft.Reading, reading)
	assert.Equal(t, 1, count(t, s, `prerequisites WHERE timing = 'before'`))
	assert.Equal(t, 2, count(t, s, `prerequisites WHERE timing = 'by then'`))
}

func TestVersionsShareUnchangedCourses(t *testing.T) {
	s, old, next := mustOpen(t, t.TempDir()), chain(3000), chain(3000)
	first := mustPublish(t, s, old)
	next.Catalog = first
	next.Contents.Courses[1500].Title = "Changed"
	second := mustPublish(t, s, next)

	assert.Equal(t, 2, second.Version.Number)
	assert.Equal(t, 3001, count(t, s, `courses`))
	assert.Equal(t, 4, count(t, s, `course_runs`))
	assert.Equal(t, 2, count(t, s, fmt.Sprint(`version_courses c JOIN prerequisites p ON p.course_id = c.id
		WHERE needs_key = 'CS1499' AND version_id = `, second.Version.ID)), "SQL can ask what a course unlocks")
	assertHolds(t, s, first.Version, old.Contents)
	assertHolds(t, s, second.Version, next.Contents)

	_, err := s.Publish(t.Context(), next)
	assert.ErrorIs(t, err, ErrStale)
	assert.Equal(t, 2, count(t, s, `versions`))
}

func TestImportAppearsWholeOrNotAtAll(t *testing.T) {
	failures := map[string]func(*testing.T, *Store, *Draft, context.CancelFunc){
		"cancelled": func(t *testing.T, s *Store, draft *Draft, cancel context.CancelFunc) {
			draft.Progress = func(int, int) {
				_, err := s.Catalog(t.Context(), draft.Catalog.ID)
				assert.ErrorIs(t, err, ErrNotFound, "a draft is invisible")
				cancel()
			}
		},
		"disk full": func(t *testing.T, s *Store, _ *Draft, _ context.CancelFunc) {
			_, err := s.writer.Exec(`PRAGMA max_page_count = 100`)
			require.NoError(t, err)
		},
		"a rule too long to load": func(_ *testing.T, _ *Store, draft *Draft, _ context.CancelFunc) {
			draft.Contents.Courses[coursesPerTransaction].Prerequisites = rule.Condition(strings.Repeat("long ", 9000))
		},
	}
	for name, arrange := range failures {
		t.Run(name, func(t *testing.T) {
			s, draft := mustOpen(t, t.TempDir()), chain(5*coursesPerTransaction+1)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			arrange(t, s, &draft, cancel)
			_, err := s.Publish(ctx, draft)
			require.Error(t, err)
			for _, table := range []string{"catalogs", "versions", "courses", "prerequisites"} {
				assert.Zero(t, count(t, s, table), table)
			}
		})
	}
}

func TestAbandonedDraftsAreDropped(t *testing.T) {
	s, abandoned := mustOpen(t, t.TempDir()), chain(10)
	version, err := s.beginDraft(t.Context(), abandoned)
	require.NoError(t, err)
	_, err = s.writeCourses(t.Context(), abandoned, version)
	require.NoError(t, err)
	mustPublish(t, s, chain(1))
	assert.Equal(t, 11, count(t, s, `courses`), "a fresh draft may still be in use")

	_, err = s.writer.Exec(`UPDATE versions SET written_at = 0`)
	require.NoError(t, err)
	mustPublish(t, s, chain(1))
	assert.Equal(t, 2, count(t, s, `courses`))
	assert.Equal(t, 2, count(t, s, `catalogs`))
}

func TestStalePlanWriteIsRefused(t *testing.T) {
	s, ctx := mustOpen(t, t.TempDir()), t.Context()
	document := Document{Request: plan.Request{Goal: "CS 1"}, Entries: []plan.Entry{{Code: "CS 1", Term: 2}}}
	id, err := s.AddPlan(ctx, Plan{Owner: ServerOwner, Version: mustPublish(t, s, chain(2)).Version.ID, Name: "Mine", Document: document})
	require.NoError(t, err)
	one, err := s.Plan(ctx, id)
	require.NoError(t, err)
	assert.Equal(t, document, one.Document)

	other := one
	one.Name, other.Name = "First", "Second"
	require.NoError(t, s.UpdatePlan(ctx, &one))
	assert.ErrorIs(t, s.UpdatePlan(ctx, &other), ErrStale)
	stored, err := s.Plan(ctx, id)
	require.NoError(t, err)
	assert.Equal(t, one, stored)
}

func TestFilesAreDurableAndPrivate(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	owner, err := s.AddGuest(t.Context(), []byte("digest"))
	require.NoError(t, err)
	found, err := s.SessionPerson(t.Context(), []byte("digest"), time.Now())
	require.NoError(t, err)
	assert.Equal(t, owner, found.Owner)

	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		var got string
		require.NoError(t, s.writer.QueryRow(`PRAGMA `+pragma).Scan(&got))
		assert.Equal(t, want, got, pragma)
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		path := filepath.Join(dir, FileName+suffix)
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm(), path)
	}
}

func TestAQuotaCountsAsAFullDisk(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{syscall.EDQUOT: true, syscall.ENOSPC: true, syscall.EIO: false} {
		assert.Equal(t, want, Unwritable(fmt.Errorf("write: %w", sqlite3.Error{Code: sqlite3.ErrIoErr, SystemErrno: errno})), errno)
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	dir := t.TempDir()
	_, err := mustOpen(t, dir).writer.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	require.NoError(t, err)
	_, err = Open(t.Context(), dir)
	assert.ErrorContains(t, err, "a newer Termwise")
}

func BenchmarkPublish10000(b *testing.B) {
	s, draft := mustOpen(b, b.TempDir()), chain(10_000)
	for b.Loop() {
		draft.Catalog.ID = NewID()
		mustPublish(b, s, draft)
	}
}

func BenchmarkLoad10000(b *testing.B) {
	s := mustOpen(b, b.TempDir())
	version := mustPublish(b, s, chain(10_000)).Version.ID
	for b.Loop() {
		_, err := s.Contents(b.Context(), version)
		require.NoError(b, err)
	}
}
