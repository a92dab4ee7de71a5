package app

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/sheet/sheettest"
)

func TestLargeAndSmallResultsDoNotPushEachOtherOut(t *testing.T) {
	a, _ := stillApp(t)
	var ids []string
	for _, size := range []int{1, 2 * jobMemory, 1} {
		job, err := startJob(a, &User{}, "test", func(size int) int { return size }, func(context.Context, func(int, int)) (int, error) { return size, nil })
		require.NoError(t, err)
		<-job.done
		ids = append(ids, job.ID)
	}
	for _, id := range ids {
		_, err := findJob[*Job[int]](a, &User{}, id)
		assert.NoError(t, err)
	}
}

func TestLongRulesCountInACatalogsSize(t *testing.T) {
	var codes []string
	for i := range 500 {
		codes = append(codes, fmt.Sprint("B ", 100+i))
	}
	assert.Greater(t, newChecked(sheettest.Catalog(t, "code,prerequisites\nA 1,"+strings.Join(codes, " or ")).Contents).size(), 50_000)
}

func TestCopyingACatalogIsPaced(t *testing.T) {
	a, _ := stillApp(t)
	visitor := &User{Address: home}
	_, _ = until(func(int) error { return a.pace(visitor) })
	_, err := a.CopyCatalog(t.Context(), visitor, college(t, a))
	assert.Equal(t, TooMany, KindOf(err))
}

func TestPersonalDataHoldsWhatAWorkbookCannot(t *testing.T) {
	a, _ := stillApp(t)
	ctx, user, long := t.Context(), &User{}, strings.Repeat("x", 40_000)
	snap, err := a.Publish(ctx, user, "College", sheettest.Catalog(t, "code,description\nA 1,"+long).Contents)
	require.NoError(t, err)
	_, err = a.ExportCatalog(ctx, user, snap, CatalogFormats["xlsx"])
	assert.Contains(t, Explain(err).Message, "export to CSV")

	var sent bytes.Buffer
	require.NoError(t, a.SendPersonalData(ctx, user, func(zip io.Reader) error {
		named, _ := filepath.Glob(filepath.Join(a.dir, "download-*"))
		assert.Empty(t, named, "a crash would leave it behind")
		_, err := sent.ReadFrom(zip)
		return err
	}))
	archive, err := zip.NewReader(bytes.NewReader(sent.Bytes()), int64(sent.Len()))
	require.NoError(t, err)
	courses, err := fs.ReadFile(archive, "catalogs/"+snap.Info.ID+".csv")
	require.NoError(t, err)
	assert.Contains(t, string(courses), long)
}
