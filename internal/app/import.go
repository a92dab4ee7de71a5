package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"termwise/internal/catalog"
	"termwise/internal/catalog/prose"
	"termwise/internal/sched"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

// Upload is a file that a user sent. One with no name was not sent.
type Upload struct {
	Name string
	Data []byte
}

// Import is files to read as a catalog, and how to read them.
type Import struct {
	Courses, Programs Upload
	// Target is the catalog that would be stored. Its version is the one to follow, if any.
	Target  store.Catalog
	Reading store.Reading
	// carriesColumns marks columns that were chosen for the last version's file.
	carriesColumns bool
}

// Preview is what an import would store. It never changes: another choice makes another preview.
type Preview struct {
	Import
	// Problem is why the files cannot be read. Where it is set, nothing below is but Columns.
	Problem *sheet.Error
	Columns []sheet.Column

	*Checked
	Layout sheet.Layout
	// Doubts says, by course code, what was not understood or could be read two ways.
	Doubts map[string][]string
	// Rules are the courses that have requisites: doubtful ones first, then those corrected, then those in prose.
	Rules []catalog.ID
	// Difference is from the last version, or nil for a new catalog.
	Difference *Difference
}

// Correction finds the correction that holds for a course.
func (p *Preview) Correction(course *catalog.Course) (sheet.Correction, bool) {
	for _, correction := range p.Reading.Corrections {
		if correction.Course == course.Code && correction.Wording == sheet.WordingOf(course) {
			return correction, true
		}
	}
	return sheet.Correction{}, false
}

// Correct gives a course other prerequisites in the options of the next preview, or takes its correction back.
func (p *Preview) Correct(options *sheet.Options, code, text string, undo bool) error {
	if p.Problem != nil {
		return p.Problem
	}
	id, ok := p.Catalog.Lookup(code)
	if !ok {
		return &Error{Invalid, fmt.Sprintf("The file has no course %q.", code)}
	}
	course := p.Catalog.Course(id)
	options.Corrections = slices.DeleteFunc(options.Corrections, func(c sheet.Correction) bool { return c.Course == course.Code })
	if undo {
		return nil
	}
	reading, err := p.Reader().Read(prose.Prerequisites, course.Code, text)
	if err != nil {
		return &Error{Invalid, err.Error()}
	}
	if len(reading.Doubts) > 0 {
		return &Error{Invalid, strings.Join(reading.Doubts, " ") + " Use brackets, and put a condition in double quotes."}
	}
	options.Corrections = append(options.Corrections, sheet.Correction{Course: course.Code, Wording: sheet.WordingOf(course), Rule: text})
	return nil
}

// StartImport reads files for a preview, and stores nothing. With a catalog's id they are its next
// version, read with the last one's corrections, columns and settings.
func (a *App) StartImport(ctx context.Context, user *User, catalogID string, courses, programs Upload) (*Job[*Preview], error) {
	in, err := a.newImport(ctx, user, catalogID, courses, programs)
	if err != nil {
		return nil, err
	}
	return a.startPreview(user, in)
}

func (a *App) newImport(ctx context.Context, user *User, catalogID string, courses, programs Upload) (Import, error) {
	if courses.Name == "" {
		return Import{}, &Error{Invalid, "Choose a catalog file first."}
	}
	in := Import{Courses: courses, Programs: programs, Target: store.Catalog{ID: store.NewID(), Name: CatalogName(courses.Name)}}
	if catalogID == "" {
		others, err := a.Catalogs(ctx, user)
		in.Target.Name = unusedName(in.Target.Name, others)
		return in, err
	}
	var err error
	if in.Target, err = a.catalogInfo(ctx, user, catalogID, Edit); err != nil {
		return in, err
	}
	if in.Reading, err = a.store.Reading(ctx, in.Target.Version.ID); err != nil {
		return in, err
	}
	in.carriesColumns = true
	in.Reading.Encoding = "" // the new file may be saved in another, which would then be garbled in silence
	return in, nil
}

// Preview finds the reading of an import.
func (a *App) Preview(user *User, id string) (*Job[*Preview], error) {
	return findJob[*Job[*Preview]](a, user, id)
}

func (a *App) finishedPreview(ctx context.Context, user *User, id string) (*Preview, error) {
	job, err := a.Preview(user, id)
	if err != nil {
		return nil, err
	}
	return job.Result(ctx)
}

// RevisePreview reads a preview's files again, with the options as change leaves them.
func (a *App) RevisePreview(ctx context.Context, user *User, id string, change func(*Preview, *sheet.Options) error) (*Job[*Preview], error) {
	preview, err := a.finishedPreview(ctx, user, id)
	if err != nil {
		return nil, err
	}
	in := preview.Import
	options := &in.Reading.Options
	options.Columns, options.Corrections = maps.Clone(options.Columns), slices.Clone(options.Corrections)
	if err := change(preview, options); err != nil {
		return nil, err
	}
	return a.startPreview(user, in)
}

func (a *App) startPreview(user *User, in Import) (*Job[*Preview], error) {
	room := a.admission.reading.shareFor(user)
	if err := room.take(len(in.Courses.Data) + len(in.Programs.Data)); err != nil {
		return nil, err
	}
	job, err := startJob(a, user, "read catalog", (*Preview).size, func(ctx context.Context, report func(done, total int)) (*Preview, error) {
		preview := &Preview{Import: in}
		read, err := preview.read(ctx, report)
		if problem, ok := errors.AsType[*sheet.Error](err); ok {
			preview.Problem = problem
			return preview, nil
		} else if err != nil {
			return nil, err
		}
		var last *Snapshot
		if in.Target.Version.Number > 0 {
			sched.Block(ctx, func() { last, err = a.snapshot(a.lifetime, in.Target) })
			if err != nil {
				return nil, err
			}
		}
		preview.describe(read, last)
		return preview, ctx.Err()
	})
	if err != nil {
		room.release()
		return nil, err
	}
	a.running.Go(func() {
		<-job.done
		room.release()
	})
	return job, nil
}

func (p *Preview) size() int {
	size := len(p.Courses.Data) + len(p.Programs.Data)
	if p.Checked != nil {
		size += p.Checked.size()
	}
	return size
}

func (p *Preview) read(ctx context.Context, report func(done, total int)) (*sheet.Import, error) {
	options := p.Reading.Options
	options.Progress = report
	read, err := sheet.ReadCatalog(ctx, p.Courses.Name, bytes.NewReader(p.Courses.Data), options)
	if problem, ok := errors.AsType[*sheet.Error](err); ok {
		p.Columns = problem.Columns
	} else if err == nil {
		p.Columns = read.Columns
	}
	chosenFor := p.Reading.Headers
	p.Reading.Headers = nil
	for _, column := range p.Columns {
		p.Reading.Headers = append(p.Reading.Headers, column.Header)
	}
	// Columns are chosen by position, so choices made for other headers mean nothing here.
	if len(options.Columns) > 0 && p.carriesColumns && !slices.Equal(chosenFor, p.Reading.Headers) {
		p.Reading.Columns = nil
		return p.read(ctx, report)
	}
	p.carriesColumns = false
	if err == nil && p.Programs.Name != "" {
		err = sheet.ReadPrograms(p.Programs.Name, bytes.NewReader(p.Programs.Data), &read.Contents, options)
	}
	return read, err
}

// keepPrograms gives files that bring none the programs of the last version, which may be nil.
func keepPrograms(read *sheet.Import, last *Snapshot) {
	if last != nil && len(read.Programs) == 0 {
		read.Programs = last.Catalog.Programs
	}
}

func (p *Preview) describe(read *sheet.Import, last *Snapshot) {
	keepPrograms(read, last)
	p.Checked, p.Layout, p.Doubts = newChecked(read.Contents), read.Layout, read.Doubts
	if last != nil {
		p.Difference = new(Compare(last.Catalog, p.Catalog))
	}
	var doubtful, corrected, inProse, plain []catalog.ID
	for i := range p.Catalog.Courses {
		id, course := catalog.ID(i), &p.Catalog.Courses[i]
		switch _, isCorrected := p.Correction(course); {
		case len(p.Doubts[course.Code]) > 0:
			doubtful = append(doubtful, id)
		case isCorrected:
			corrected = append(corrected, id)
		case course.Wording != "":
			inProse = append(inProse, id)
		case cmp.Or(course.Prerequisites, course.Corequisites) != nil:
			plain = append(plain, id)
		}
	}
	p.Rules = slices.Concat(doubtful, corrected, inProse, plain)
}

// ConfirmImport stores what a preview shows. The job's result is the catalog's id.
func (a *App) ConfirmImport(ctx context.Context, user *User, id, name string) (*Job[string], error) {
	preview, err := a.finishedPreview(ctx, user, id)
	if err != nil {
		return nil, err
	}
	draft, err := a.draftOf(ctx, user, preview, name)
	if err != nil {
		return nil, err
	}
	return startJob(a, user, "store catalog", nil, func(ctx context.Context, report func(done, total int)) (_ string, err error) {
		draft.Progress = report
		sched.Block(ctx, func() { _, err = a.publish(ctx, draft, preview.Checked) })
		return draft.Catalog.ID, err
	})
}

func (a *App) draftOf(ctx context.Context, user *User, preview *Preview, name string) (draft store.Draft, err error) {
	if preview.Problem != nil {
		return draft, preview.Problem
	}
	draft = store.Draft{Catalog: preview.Target, Reading: preview.Reading}
	if draft.Catalog.Name, err = cleanName(name); err != nil {
		return draft, err
	}
	if draft.Catalog.Version.Number > 0 {
		_, err = a.catalogInfo(ctx, user, draft.Catalog.ID, Edit)
	} else {
		err = a.enrol(ctx, user)
		draft.Catalog.Owner = user.Owner
	}
	return draft, err
}

// Confirmation finds the storing of an import.
func (a *App) Confirmation(user *User, id string) (*Job[string], error) {
	return findJob[*Job[string]](a, user, id)
}
