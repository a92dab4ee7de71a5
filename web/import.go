package web

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/catalog/rule"
	"termwise/internal/sheet"
)

// The tabs of a preview, as the query names them.
const (
	rulesTab    = "rules"
	findingsKey = "findings"
	columnsTab  = "columns"
	settingsTab = "settings"
	changesTab  = "changes"
)

const rulesPerPage = 25

// mostParts is the limit that net/http puts on a form that it reads itself.
const mostParts = 1000

// readUploads keeps the files in memory: nothing reaches the disk before the import is confirmed.
func readUploads(c echo.Context) (map[string]app.Upload, error) {
	parts, err := c.Request().MultipartReader()
	if err != nil {
		return nil, unreadable(err)
	}
	uploads := map[string]app.Upload{}
	for range mostParts + 1 {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return uploads, nil
		} else if err != nil {
			return nil, unreadable(err)
		}
		data, err := io.ReadAll(http.MaxBytesReader(nil, part, sheet.MaxFileSize))
		if err != nil {
			return nil, unreadable(err)
		}
		if uploads[part.FormName()].Name != "" {
			return nil, invalid("There are two files for %q. Send one.", part.FormName())
		}
		uploads[part.FormName()] = app.Upload{Name: part.FileName(), Data: data}
	}
	return nil, invalid("A form has at most %d parts.", mostParts)
}

func (s *server) startImport(c echo.Context) error {
	uploads, err := readUploads(c)
	if err != nil {
		return err
	}
	job, err := s.app.StartImport(ctx(c), user(c), c.Param("catalog"), uploads["courses"], uploads["programs"])
	if err == nil {
		return redirect(c, importPath(job.ID))
	}
	return showAgain(c, err, func(message string) error {
		if c.Param("catalog") == "" {
			return s.renderStart(c, startPage{UploadError: message})
		}
		return s.inCatalog(func(c echo.Context, snap *app.Snapshot) error {
			return show(c, manageView(newCatalogPage(c, snap), message))
		})(c)
	})
}

type previewPage struct {
	*app.Preview
	ID, Tab string
	// Name, Settings and Refused keep what was typed into a form that was not accepted.
	Name, Error string
	Settings    *settingsForm
	Refused     ruleForm

	Search string
	// Corrected is the course whose correction made this preview, or nil.
	Corrected *catalog.Course
	Shown     []catalog.ID
	Changes   []app.Change
	Paging    paging
	Findings  findingList
}

func (p previewPage) path(rest string) string { return importPath(p.ID) + rest }

func (s *server) showPreview(c echo.Context) error {
	return s.renderPreview(c, previewPage{Tab: c.QueryParam("tab")})
}

func (s *server) renderPreview(c echo.Context, p previewPage) error {
	job, err := s.app.Preview(user(c), c.Param("job"))
	if err != nil {
		return err
	}
	reading := working{Heading: "Reading the catalog", Note: "Nothing is stored until you have seen the preview and confirmed it.", CancelLabel: "Cancel"}
	return whenDone(c, job, reading, func(preview *app.Preview) error {
		p.Preview, p.ID, p.Search = preview, job.ID, c.FormValue("q")
		if preview.Problem != nil {
			return render(c, http.StatusUnprocessableEntity, unreadFileView(p))
		}
		// A refused form comes back on the form's own address, which links must not use.
		c.Request().URL.Path = p.path("")
		p.fill(c)
		return show(c, previewView(p))
	})
}

// fill picks the tab, the most pressing where none is asked for, and its page.
func (p *previewPage) fill(c echo.Context) {
	if p.Tab == "" && p.Report.HasErrors() {
		p.Tab = findingsKey
	} else if p.Tab == "" && p.Difference != nil && len(p.Doubts) == 0 {
		p.Tab = changesTab
	}
	defer func() { p.Paging.address.RawQuery = url.Values{"tab": {p.Tab}, "q": {p.Search}}.Encode() }()
	switch {
	case p.Tab == findingsKey:
		p.Findings = newFindingList(c, p.Report.Findings, courseLinks{cat: p.Catalog})
	case p.Tab == changesTab && p.Difference != nil:
		p.Changes, p.Paging = paged(c, p.Difference.All(), rowsPerPage)
	case p.Tab == settingsTab && p.Settings == nil:
		p.Settings = newSettingsForm(p.Catalog.Settings, p.Suggestions())
	case p.Tab != settingsTab && p.Tab != columnsTab:
		p.Tab = rulesTab
		if id, ok := p.Catalog.Lookup(c.QueryParam("corrected")); ok {
			p.Corrected = p.Catalog.Course(id)
		}
		p.Shown, p.Paging = paged(c, p.matchingRules(), rulesPerPage)
	}
}

// matchingRules also finds a course with no rule, by its whole code, so that it can be given one.
func (p *previewPage) matchingRules() []catalog.ID {
	key := rule.Key(p.Search)
	if key == "" {
		return p.Rules
	}
	var ids []catalog.ID
	exact, ok := p.Catalog.Lookup(key)
	if ok {
		ids = append(ids, exact)
	}
	for _, id := range p.Rules {
		if id != exact && strings.Contains(rule.Key(p.Catalog.Course(id).Code), key) {
			ids = append(ids, id)
		}
	}
	return ids
}

// revise makes another preview and opens it, or shows this one again with what was refused.
func (s *server) revise(c echo.Context, again previewPage, query []string, change func(*app.Preview, *sheet.Options) error) error {
	job, err := s.app.RevisePreview(ctx(c), user(c), c.Param("job"), change)
	if err != nil {
		return showAgain(c, err, func(message string) error {
			again.Error = message
			return s.renderPreview(c, again)
		})
	}
	return redirect(c, withQuery(importPath(job.ID), query...))
}

func (s *server) mapColumns(c echo.Context) error {
	chosen := c.Request().PostForm["column"]
	return s.revise(c, previewPage{Tab: columnsTab}, nil, func(preview *app.Preview, options *sheet.Options) error {
		options.Encoding = c.FormValue("encoding")
		for i, name := range first(chosen, len(preview.Columns)) {
			held := sheet.Field(name)
			if held == preview.Columns[i].Field {
				continue
			}
			if !slices.Contains(sheet.Fields, held) {
				return invalid("%q is not something that a column can hold.", name)
			}
			if options.Columns == nil {
				options.Columns = map[int]sheet.Field{}
			}
			options.Columns[i] = held
		}
		return nil
	})
}

func (s *server) changeSettings(c echo.Context) error {
	form := new(settingsForm)
	if err := bind(c, form); err != nil {
		return err
	}
	return s.revise(c, previewPage{Tab: settingsTab, Settings: form}, nil, func(preview *app.Preview, options *sheet.Options) error {
		if preview.Problem != nil {
			return preview.Problem
		}
		settings, err := form.settings(preview.Catalog)
		options.Settings = &settings
		return err
	})
}

type ruleForm struct {
	Code string `form:"code"`
	Rule string `form:"rule"`
	Undo bool   `form:"undo"`
}

func (s *server) correctRule(c echo.Context) error {
	var form ruleForm
	if err := bind(c, &form); err != nil {
		return err
	}
	query := []string{"tab", rulesTab, "q", c.FormValue("q"), "page", c.FormValue("page"), "corrected", form.Code}
	return s.revise(c, previewPage{Tab: rulesTab, Refused: form}, query, func(preview *app.Preview, options *sheet.Options) error {
		return preview.Correct(options, form.Code, form.Rule, form.Undo)
	})
}

func (s *server) addMissing(c echo.Context) error {
	return s.revise(c, previewPage{}, nil, func(_ *app.Preview, options *sheet.Options) error {
		options.AddMissing, _ = strconv.ParseBool(c.FormValue("add"))
		return nil
	})
}

func (s *server) confirmImport(c echo.Context) error {
	name := c.FormValue("name")
	job, err := s.app.ConfirmImport(ctx(c), user(c), c.Param("job"), name)
	if err != nil {
		return showAgain(c, err, func(message string) error { return s.renderPreview(c, previewPage{Name: name, Error: message}) })
	}
	return redirect(c, "/confirmations/"+job.ID)
}

func (s *server) showConfirmation(c echo.Context) error {
	job, err := s.app.Confirmation(user(c), c.Param("job"))
	if err != nil {
		return err
	}
	storing := working{Heading: "Storing the catalog", Note: "It appears whole or not at all.", CancelLabel: "Cancel"}
	return whenDone(c, job, storing, func(id string) error { return redirect(c, catalogPath(id)) })
}
