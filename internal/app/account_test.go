package app

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/store"
)

func TestWhatExpires(t *testing.T) {
	ctx := t.Context()
	a, err := Open(ctx, t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, a.Close()) })
	require.NoError(t, a.InstallDemo(ctx))
	absent, returning, member := &User{}, &User{}, &User{}
	require.NoError(t, a.enrol(ctx, absent))
	require.NoError(t, a.enrol(ctx, returning))
	require.NoError(t, a.SignUp(ctx, member, NewAccount{Username: "student", Password: "maple kettle orbit"}))
	ticket, err := a.NewResetTicket(ctx, Operator(), "student")
	require.NoError(t, err)
	token, err := a.AddAPIToken(ctx, member, "Script", DefaultTokenDays)
	require.NoError(t, err)
	_, err = a.AddAPIToken(ctx, member, "For ever", 0)
	assert.Equal(t, Invalid, KindOf(err))

	onDay := func(day int) {
		a.now = func() time.Time { return time.Now().AddDate(0, 0, day) }
		require.NoError(t, a.expire(ctx))
	}
	recognised := func(user *User) bool {
		found, err := a.UserOf(ctx, user.NewToken)
		require.NoError(t, err)
		return found.Owner == user.Owner
	}
	kept := func(user *User) bool {
		_, err := a.store.Person(ctx, user.Owner)
		return err == nil
	}
	onDay(13)
	assert.True(t, recognised(member))
	_, err = a.ResetTicketHolder(ctx, ticket)
	assert.Equal(t, NotFound, KindOf(err))
	onDay(15)
	assert.False(t, recognised(member))
	onDay(DefaultTokenDays - 1)
	_, err = a.UserOfAPIToken(ctx, token)
	assert.NoError(t, err)
	onDay(DefaultTokenDays + 1)
	_, err = a.UserOfAPIToken(ctx, token)
	assert.Equal(t, Unauthenticated, KindOf(err))
	onDay(DefaultGuestDays)
	assert.True(t, kept(absent))
	assert.True(t, recognised(returning))
	onDay(DefaultGuestDays + 2)
	assert.False(t, kept(absent))
	assert.True(t, kept(returning))
	assert.True(t, kept(member))
	_, err = a.Catalog(ctx, &User{}, DemoID)
	assert.NoError(t, err, "the server's own catalogs")
}

func TestAGuestsCatalogQuota(t *testing.T) {
	ctx := t.Context()
	a, err := Open(ctx, t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, a.Close()) })
	require.NoError(t, a.InstallDemo(ctx))
	demo, err := a.Catalog(ctx, Operator(), DemoID)
	require.NoError(t, err)
	guest := &User{}
	var last *Snapshot
	for range QuotaOf(store.Guest).Catalogs {
		last, err = a.publishNew(ctx, guest, "College", demo.Checked)
		require.NoError(t, err)
	}
	_, err = a.publishNew(ctx, guest, "College", demo.Checked)
	require.ErrorContains(t, err, "A guest can keep 20 catalogs")
	_, err = a.publish(ctx, store.Draft{Catalog: last.Info}, demo.Checked)
	assert.NoError(t, err, "a new version is not a new catalog")
}
