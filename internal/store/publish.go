package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
)

const (
	// coursesPerTransaction keeps other writers from waiting on an import for more than a moment.
	coursesPerTransaction = 500
	rowsPerStatement      = 50
	// draftLifetime is how long a draft may go unwritten before it counts as abandoned.
	draftLifetime = time.Hour
)

// Draft is the next version of a catalog.
type Draft struct {
	// Catalog is made if its ID is new, and otherwise takes this Name.
	// Its Version.Number is that of the version to follow, or 0 for none.
	Catalog  Catalog
	Contents *catalog.Contents
	Reading  Reading
	// Note says in a few words what made the version, unless an import did.
	Note string
	// Progress, if set, hears how many courses are written.
	Progress func(done, total int)
}

// RuleError names a rule that could be stored but never loaded again.
type RuleError struct {
	Course string
	Cause  error
}

func (e *RuleError) Error() string { return fmt.Sprintf("the rule of %s: %v", e.Course, e.Cause) }

// Publish writes a draft in short transactions, and then makes it visible in one.
// The error is [ErrStale] where another version was published meanwhile.
func (s *Store) Publish(ctx context.Context, draft Draft) (Catalog, error) {
	version, err := s.beginDraft(ctx, draft)
	if err != nil {
		return Catalog{}, fmt.Errorf("begin a version: %w", err)
	}
	runs, err := s.writeCourses(ctx, draft, version)
	// Once begun, the last step is not cancelled: the caller must learn how it ended.
	settled := context.WithoutCancel(ctx)
	if err == nil {
		err = s.write(settled, func(tx *sql.Tx) error { return publish(settled, tx, draft, version, runs) })
	}
	if err != nil {
		return Catalog{}, errors.Join(err, s.dropDrafts(settled, `id = ?`, int64(version)))
	}
	return s.CatalogAt(settled, version)
}

func (s *Store) beginDraft(ctx context.Context, draft Draft) (version VersionID, err error) {
	if err := s.dropDrafts(ctx, `written_at < ?`, time.Now().Add(-draftLifetime).Unix()); err != nil {
		return 0, err
	}
	c, contents := draft.Catalog, draft.Contents
	err = s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO catalogs (id, owner_id, name, public) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			c.ID, c.Owner, c.Name, c.Public)
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `INSERT INTO versions (catalog_id, courses, settings, findings, reading, note) VALUES (?, ?, ?, ?, ?, ?) RETURNING id`,
			c.ID, len(contents.Courses), asJSON(&contents.Settings), asJSON(&contents.Findings), asJSON(&draft.Reading), draft.Note).Scan(&version)
	})
	return version, err
}

// run is courses with consecutive ids on consecutive rows.
type run struct{ firstCourse, lastCourse, firstRow int64 }

func extend(runs []run, course, row int64) []run {
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		nextRow := last.firstRow + course - last.firstCourse
		if course == last.lastCourse+1 && (row == 0 && last.firstRow == 0 || row == nextRow && last.firstRow != 0) {
			last.lastCourse = course
			return runs
		}
	}
	return append(runs, run{course, course, row})
}

// writeCourses adds the courses that no published version of the catalog has.
func (s *Store) writeCourses(ctx context.Context, draft Draft, version VersionID) (runs []run, err error) {
	shared, err := s.publishedCourses(ctx, draft.Catalog.ID)
	if err != nil {
		return nil, err
	}
	done := 0
	for courses := range slices.Chunk(draft.Contents.Courses, coursesPerTransaction) {
		rows := make([]courseRow, len(courses))
		for i := range courses {
			if rows[i], err = newCourseRow(&courses[i]); err != nil {
				return nil, err
			}
			for _, text := range []string{rows[i].prerequisites, rows[i].corequisites} {
				if _, err := rule.Parse(text); err != nil {
					return nil, &RuleError{courses[i].Code, err}
				}
			}
			rows[i].id = shared[rows[i].digest]
		}
		if err := s.write(ctx, func(tx *sql.Tx) error { return insertCourses(ctx, tx, version, rows) }); err != nil {
			return nil, fmt.Errorf("store courses: %w", err)
		}
		for i := range rows {
			runs = extend(runs, rows[i].id, int64(rows[i].Row))
		}
		if done += len(courses); draft.Progress != nil {
			draft.Progress(done, len(draft.Contents.Courses))
		}
	}
	return runs, nil
}

func (s *Store) publishedCourses(ctx context.Context, catalogID string) (map[digest]int64, error) {
	ids := map[digest]int64{}
	_, err := list(ctx, s, func(rows *sql.Rows, id *int64) error {
		var sum sql.RawBytes
		if err := rows.Scan(id, &sum); err != nil {
			return err
		}
		ids[digest(sum)] = *id
		return nil
	}, `SELECT c.id, c.digest FROM versions v JOIN courses c ON c.added_in = v.id WHERE v.catalog_id = ? AND v.number IS NOT NULL`, catalogID)
	return ids, err
}

// insertCourses stores the rows that have no id yet, and gives them one.
func insertCourses(ctx context.Context, tx *sql.Tx, version VersionID, rows []courseRow) error {
	var lastID int64
	err := tx.QueryRowContext(ctx, `UPDATE versions SET written_at = unixepoch() WHERE id = ? AND written_at > 0
		RETURNING (SELECT coalesce(max(id), 0) FROM courses)`, version).Scan(&lastID)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrStale // the draft was discarded
	} else if err != nil {
		return err
	}
	var courses, prerequisites []any
	for i := range rows {
		if r := &rows[i]; r.id == 0 {
			lastID++
			r.id = lastID
			courses = append(courses, r.id, int64(version), r.digest[:], r.Code, r.Title, r.Description,
				int64(r.Credits.Min), int64(r.Credits.Max), r.prerequisites, r.corequisites, r.Wording, r.details)
			prerequisites = r.appendPrerequisites(prerequisites)
		}
	}
	err = insertRows(ctx, tx, `INSERT INTO courses (id, added_in, digest, code, title, description,
		min_credits, max_credits, prerequisites, corequisites, wording, details)`, courses)
	if err != nil {
		return err
	}
	return insertRows(ctx, tx, `INSERT OR IGNORE INTO prerequisites (course_id, needs_key, timing)`, prerequisites)
}

// insertRows inserts many rows with each statement. The values are one row's after another's,
// in the order of the columns that insert lists.
func insertRows(ctx context.Context, tx *sql.Tx, insert string, values []any) error {
	// The driver starts a goroutine for each statement that could be cancelled. The transaction still can be.
	ctx = context.WithoutCancel(ctx)
	columns := strings.Count(insert, ",") + 1
	row := ",(?" + strings.Repeat(",?", columns-1) + ")"
	var statement *sql.Stmt // closed with the transaction
	for chunk := range slices.Chunk(values, columns*rowsPerStatement) {
		var err error
		if count := len(chunk) / columns; statement == nil || count < rowsPerStatement {
			if statement, err = tx.PrepareContext(ctx, insert+" VALUES "+strings.Repeat(row, count)[1:]); err != nil {
				return err
			}
		}
		if _, err = statement.ExecContext(ctx, chunk...); err != nil {
			return err
		}
	}
	return nil
}

func publish(ctx context.Context, tx *sql.Tx, draft Draft, version VersionID, runs []run) error {
	c := draft.Catalog
	err := tx.QueryRowContext(ctx, `UPDATE versions SET number = ?1 + 1, written_at = unixepoch()
		WHERE id = ?2 AND written_at > 0 AND ?1 = (SELECT coalesce(max(number), 0) FROM versions WHERE catalog_id = ?3) RETURNING id`,
		c.Version.Number, version, c.ID).Scan(&version)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrStale
	} else if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE catalogs SET name = ? WHERE id = ?`, c.Name, c.ID); err != nil {
		return err
	}
	var runValues, programValues []any
	for i, r := range runs {
		runValues = append(runValues, version, i, r.firstCourse, r.lastCourse, r.firstRow)
	}
	for i, program := range draft.Contents.Programs {
		programValues = append(programValues, version, i, program.Name, asJSON(&program.Requirements))
	}
	if err := insertRows(ctx, tx, `INSERT INTO course_runs (version_id, position, first_course, last_course, first_row)`, runValues); err != nil {
		return err
	}
	if err := insertRows(ctx, tx, `INSERT INTO programs (version_id, position, name, requirements)`, programValues); err != nil {
		return err
	}
	return measureVersion(ctx, tx, version)
}
