package store

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/planner/plan"
)

func TestAPlanAndItsHistoryAreBounded(t *testing.T) {
	s, ctx := mustOpen(t, t.TempDir()), t.Context()
	p := Plan{Owner: ServerOwner, Version: mustPublish(t, s, chain(1)).Version.ID, Revision: 1}
	p.Note = strings.Repeat("x", MaxPlanSize)
	_, err := s.AddPlan(ctx, p)
	require.ErrorIs(t, err, ErrTooLarge)

	p.Note = p.Note[:MaxPlanSize*3/4]
	p.ID, err = s.AddPlan(ctx, p)
	require.NoError(t, err)
	for range 3 {
		p.Entries = append(p.Entries, plan.Entry{Code: "CS 0"})
		require.NoError(t, s.UpdatePlan(ctx, &p))
	}
	assert.Equal(t, 2, count(t, s, `plan_steps`))
	require.NoError(t, s.RestorePlan(ctx, &p, Undo))
	p.Note += p.Note
	require.ErrorIs(t, s.UpdatePlan(ctx, &p), ErrTooLarge)

	listed, err := s.Plans(ctx, ServerOwner)
	require.NoError(t, err)
	assert.Equal(t, 2, listed[0].Cards)
	assert.Zero(t, listed[0].Document)
}

func TestSuggestionsCountAsStored(t *testing.T) {
	s, ctx := mustOpen(t, t.TempDir()), t.Context()
	id, err := s.AddPlan(ctx, Plan{Owner: ServerOwner, Version: mustPublish(t, s, chain(1)).Version.ID})
	require.NoError(t, err)
	share, err := s.AddShare(ctx, Share{PlanID: id, Advise: true})
	require.NoError(t, err)
	adviser, err := s.AddGuest(ctx, []byte("adviser"))
	require.NoError(t, err)
	require.NoError(t, s.AddComment(ctx, Comment{ShareID: share, Author: adviser}, &Suggestion{Entries: make([]plan.Entry, 100)}))
	used, err := s.Usage(ctx, adviser)
	require.NoError(t, err)
	assert.Greater(t, used.Bytes, int64(1000))
}
