package store

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADeletionThatIsCutShortLeavesNothingToSeeOrUse(t *testing.T) {
	s, ctx := mustOpen(t, t.TempDir()), t.Context()
	gone := mustPublish(t, s, chain(coursesPerTransaction+1))
	_, err := s.writer.Exec(`CREATE TRIGGER cut_short BEFORE DELETE ON versions BEGIN SELECT RAISE(ABORT, 'cut short'); END`)
	require.NoError(t, err)
	require.Error(t, s.DeleteCatalog(ctx, ServerOwner, gone.ID))
	assert.Equal(t, 1, count(t, s, `courses`), "the rest went in a transaction of their own")

	_, err = s.Catalog(ctx, gone.ID)
	assert.ErrorIs(t, err, ErrNotFound)
	_, err = s.Contents(ctx, gone.Version.ID)
	assert.ErrorIs(t, err, ErrNotFound)
	_, err = s.AddPlan(ctx, Plan{Owner: ServerOwner, Version: gone.Version.ID, Name: "Too late"})
	assert.ErrorContains(t, err, "deleted")

	_, err = s.writer.Exec(`DROP TRIGGER cut_short`)
	require.NoError(t, err)
	mustPublish(t, s, chain(2))
	assert.Equal(t, []int{1, 1, 2}, []int{count(t, s, `catalogs`), count(t, s, `versions`), count(t, s, `courses`)})
}

func TestADiscardedDraftIsNeverPublished(t *testing.T) {
	for _, courses := range []int{1, coursesPerTransaction + 1} {
		s, draft := mustOpen(t, t.TempDir()), chain(courses)
		draft.Progress = func(done, _ int) {
			if done <= coursesPerTransaction {
				_, err := s.writer.Exec(`UPDATE versions SET written_at = 0`)
				require.NoError(t, err)
			}
		}
		_, err := s.Publish(t.Context(), draft)
		assert.ErrorIs(t, err, ErrStale)
		assert.Zero(t, count(t, s, `versions`))
	}
}

func TestAnOwnersCatalogsGoInShortTransactions(t *testing.T) {
	tomorrow := time.Now().Add(24 * time.Hour)
	for name, remove := range map[string]func(*Store, OwnerID) error{
		"deleted": func(s *Store, guest OwnerID) error { return s.DeleteOwner(t.Context(), guest) },
		"expired": func(s *Store, _ OwnerID) error { return s.Expire(t.Context(), tomorrow, tomorrow) },
	} {
		t.Run(name, func(t *testing.T) {
			s, ctx, draft := mustOpen(t, t.TempDir()), t.Context(), chain(coursesPerTransaction+1)
			guest, err := s.AddGuest(ctx, []byte("guest"))
			require.NoError(t, err)
			draft.Catalog.Owner = guest
			gone := mustPublish(t, s, draft)
			_, err = s.AddPlan(ctx, Plan{Owner: guest, Version: gone.Version.ID, Name: "Mine"})
			require.NoError(t, err)
			_, err = s.writer.Exec(`CREATE TRIGGER cut_short BEFORE DELETE ON versions BEGIN SELECT RAISE(ABORT, 'cut short'); END`)
			require.NoError(t, err)

			require.ErrorContains(t, remove(s, guest), "cut short")
			assert.Equal(t, []int{1, 0, 1}, []int{count(t, s, `owners`), count(t, s, `plans`), count(t, s, `courses`)})
			_, err = s.Catalog(ctx, gone.ID)
			assert.ErrorIs(t, err, ErrNotFound)

			_, err = s.writer.Exec(`DROP TRIGGER cut_short`)
			require.NoError(t, err)
			require.NoError(t, s.Expire(ctx, time.Time{}, time.Time{}))
			assert.Zero(t, count(t, s, `catalogs`)+count(t, s, `courses`))
		})
	}
}
