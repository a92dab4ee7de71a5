package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/planner/plan"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

// Transcript is a student's record as it was understood. It is kept in memory until they confirm it.
type Transcript struct {
	Rows []sheet.TranscriptRow
	// Likely lists, by row, the courses that one without a match may count as.
	Likely map[int][]catalog.ID
	TranscriptUse

	version store.VersionID
}

// TranscriptUse says where a transcript's courses are to go.
type TranscriptUse struct {
	// PlanID is a saved plan. Where it is empty, Form holds the request form that the student came from.
	PlanID, Form string
}

func (t *Transcript) size() int {
	size := len(t.Form)
	for _, row := range t.Rows {
		const perRow = 500
		size += perRow + 2*len(row.Text)
	}
	return size
}

// ReadTranscript reads pasted text or a file, against a catalog that the user has loaded, and returns the id of its preview.
func (a *App) ReadTranscript(ctx context.Context, user *User, snap *Snapshot, file Upload, encoding string, use TranscriptUse) (string, error) {
	job, err := startJob(a, user, "read transcript", (*Transcript).size, func(context.Context, func(int, int)) (*Transcript, error) {
		rows, err := sheet.ReadTranscript(file.Name, bytes.NewReader(file.Data), snap.Catalog, sheet.Options{Encoding: encoding})
		return &Transcript{rows, likelyCourses(snap.Catalog, rows), use, snap.Version.ID}, err
	})
	if err != nil {
		return "", err
	}
	_, err = job.Result(ctx)
	return job.ID, err
}

// Transcript finds a transcript that has been read, and the catalog that it was read against.
func (a *App) Transcript(ctx context.Context, user *User, id string) (*Transcript, *Snapshot, error) {
	job, err := findJob[*Job[*Transcript]](a, user, id)
	if err != nil {
		return nil, nil, err
	}
	transcript, err := job.Result(ctx)
	if err != nil {
		return nil, nil, err
	}
	snap, err := a.snapshotAt(ctx, transcript.version)
	return transcript, snap, err
}

// RowAnswer is what the student says of one row of a transcript.
type RowAnswer struct {
	Keep bool
	// CountsAs is a code of the catalog, or empty, for a row that matched none.
	CountsAs string
}

// AnswersFrom keeps every row, and lets each count as what a record already says that it does.
func (t *Transcript) AnswersFrom(record []plan.Completed) []RowAnswer {
	countsAs := map[recordKey]string{}
	for _, completed := range record {
		countsAs[keyOf(completed)] = cmp.Or(completed.CountsAs, countsAs[keyOf(completed)])
	}
	answers := make([]RowAnswer, len(t.Rows))
	for i, row := range t.Rows {
		answers[i] = RowAnswer{Keep: true, CountsAs: countsAs[keyOf(row.Completed)]}
	}
	return answers
}

// Completed lists the courses to record, given an answer for each row.
func (t *Transcript) Completed(cat *catalog.Catalog, answers []RowAnswer) ([]plan.Completed, error) {
	var kept []sheet.TranscriptRow
	for i, row := range t.Rows[:min(len(t.Rows), len(answers))] {
		if !answers[i].Keep {
			continue
		}
		if code := answers[i].CountsAs; code != "" && !row.Matched {
			id, ok := cat.Lookup(code)
			if !ok {
				return nil, &Error{Invalid, fmt.Sprintf("%s cannot count as %q: the catalog has no such course%s", row.Code, code, catalog.DidYouMean(code, cat.Codes()))}
			}
			row.CountsAs, row.Matched = cat.Course(id).Code, true
		}
		kept = append(kept, row)
	}
	return slices.Clip(sheet.CompletedIn(kept)), nil
}
