package store

import (
	"context"
	"database/sql"
	"time"

	"termwise/internal/planner/plan"
)

// Comment is something said under one link to a plan.
type Comment struct {
	ID, ShareID string
	Author      OwnerID
	// Signature is the author's name: their account's, or else the one that they typed.
	Signature string
	Role      Role
	Body      string
	// Suggests is set where it comes with a [Suggestion].
	Suggests bool
	Answer   Answer
	Created  time.Time
}

// Suggestion is a plan as an adviser would have it. It holds no completed courses: those are the owner's to say.
type Suggestion struct {
	Request plan.Request `json:"request"`
	Entries []plan.Entry `json:"entries"`
	// Revision is that of the plan which the adviser began from.
	Revision int `json:"revision"`
}

// Answer is what an owner made of a suggestion.
type Answer string

// The answers.
const (
	Unanswered Answer = ""
	Accepted   Answer = "accepted"
	Declined   Answer = "declined"
)

const selectComments = `SELECT c.id, c.share_id, c.owner_id, coalesce(a.name, c.signature), coalesce(a.role, ''), c.body,
	c.suggestion != 'null', c.answer, c.created_at FROM comments c LEFT JOIN accounts a ON a.owner_id = c.owner_id `

func scanComment(rows *sql.Rows, c *Comment) error {
	return rows.Scan(&c.ID, &c.ShareID, &c.Author, &c.Signature, &c.Role, &c.Body, &c.Suggests, &c.Answer, timeColumn{&c.Created})
}

// AddComment stores a comment, with a suggestion or nil. The error is [ErrNotFound] where its link has been revoked.
func (s *Store) AddComment(ctx context.Context, c Comment, suggestion *Suggestion) error {
	return affected(s.writer.ExecContext(ctx, `INSERT INTO comments (id, share_id, owner_id, signature, body, suggestion)
		SELECT ?, id, ?, ?, ?, ? FROM shares WHERE id = ? AND NOT revoked`, NewID(), c.Author, c.Signature, c.Body, asJSON(suggestion), c.ShareID))
}

// Comments lists what was said under a link, the oldest first.
func (s *Store) Comments(ctx context.Context, shareID string) ([]Comment, error) {
	return list(ctx, s, scanComment, selectComments+`WHERE c.share_id = ? ORDER BY c.rowid`, shareID)
}

// Suggestion finds a comment on a plan that has a suggestion.
func (s *Store) Suggestion(ctx context.Context, planID, commentID string) (Comment, Suggestion, error) {
	comment, err := only(list(ctx, s, scanComment, selectComments+`JOIN shares s ON s.id = c.share_id
		WHERE c.id = ? AND s.plan_id = ? AND c.suggestion != 'null'`, commentID, planID))
	if err != nil {
		return comment, Suggestion{}, err
	}
	scan := func(rows *sql.Rows, suggestion *Suggestion) error { return rows.Scan(asJSON(suggestion)) }
	suggestion, err := only(list(ctx, s, scan, `SELECT suggestion FROM comments WHERE id = ?`, commentID))
	return comment, suggestion, err
}

// AnswerSuggestion records what became of a suggestion.
func (s *Store) AnswerSuggestion(ctx context.Context, commentID string, answer Answer) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE comments SET answer = ? WHERE id = ?`, answer, commentID)
	return err
}

// DeleteComment removes a comment under a link, if an owner wrote it or has the plan.
func (s *Store) DeleteComment(ctx context.Context, owner OwnerID, shareID, id string) error {
	return affected(s.writer.ExecContext(ctx, `DELETE FROM comments WHERE id = ?1 AND share_id = ?2
		AND ?3 IN (owner_id, (SELECT p.owner_id FROM shares s JOIN plans p ON p.id = s.plan_id WHERE s.id = ?2))`, id, shareID, owner))
}
