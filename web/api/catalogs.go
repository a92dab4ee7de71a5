package api

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/catalog"
	"termwise/internal/store"
)

func (s *service) addCatalogs() {
	add(s, operation{id: "listCatalogs", route: "GET /catalogs", summary: "List your catalogs and the shared ones"}, s.listCatalogs)
	add(s, operation{id: "getCatalog", route: "GET /catalogs/{catalog}", summary: "Describe a catalog's newest version"}, inCatalog(s, getCatalog))
	add(s, operation{id: "listCourses", route: "GET /catalogs/{catalog}/courses", summary: "List or search courses"}, inCatalog(s, s.listCourses))
	add(s, operation{id: "listPrograms", route: "GET /catalogs/{catalog}/programs", summary: "List programs"}, inCatalog(s, listPrograms))
	add(s, operation{id: "checkCatalog", route: "GET /catalogs/{catalog}/check", summary: "Report findings, layers and metrics"}, inCatalog(s, s.checkCatalog))
	add(s, operation{id: "checkFiles", route: "POST /check", summary: "Check files without storing them", body: uploadBody()}, s.checkFiles)
	add(s, operation{
		id: "exportCatalog", route: "GET /catalogs/{catalog}/export", summary: "Download a catalog",
		files: []string{app.CSVType, app.WorkbookType},
	}, inCatalog(s, s.exportCatalog))
	add(s, operation{
		id: "importCatalog", route: "POST /catalogs", summary: "Import files as a new catalog",
		status: http.StatusCreated, personal: true, body: uploadBody(),
	}, s.importCatalog)
	add(s, operation{
		id: "importVersion", route: "POST /catalogs/{catalog}/versions", summary: "Import files as a catalog's next version",
		status: http.StatusCreated, personal: true, body: uploadBody(),
	}, s.importVersion)
	add(s, operation{id: "deleteCatalog", route: "DELETE /catalogs/{catalog}", summary: "Delete a catalog and your plans on it", personal: true}, s.deleteCatalog)
	add(s, operation{id: "shareCatalog", route: "PUT /catalogs/{catalog}/shared", summary: "Publish a catalog to everyone (staff)", personal: true}, s.setShared(true))
	add(s, operation{id: "retireCatalog", route: "DELETE /catalogs/{catalog}/shared", summary: "Retire a shared catalog (staff)", personal: true}, s.setShared(false))
}

// CatalogPath is the part of an input that names a catalog.
type CatalogPath struct {
	Catalog string `path:"catalog" doc:"The catalog's id." example:"demo"`
}

func (p CatalogPath) catalogID() string { return p.Catalog }

// inCatalog loads the catalog that the path names.
func inCatalog[In interface{ catalogID() string }, Out any](s *service, handle func(call, *app.Snapshot, *In) (*Out, error)) func(call, *In) (*Out, error) {
	return func(c call, in *In) (*Out, error) {
		snap, err := s.app.Catalog(c.ctx, c.user, (*in).catalogID())
		if err != nil {
			return nil, err
		}
		return handle(c, snap, in)
	}
}

// CatalogSummary is a catalog in a list.
type CatalogSummary struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Shared    bool      `json:"shared" doc:"Whether everyone on the server can see it."`
	Version   int       `json:"version"`
	Courses   int       `json:"courses"`
	Programs  int       `json:"programs"`
	Published time.Time `json:"published"`
}

func summarizeCatalog(c store.Catalog) CatalogSummary {
	return CatalogSummary{c.ID, c.Name, c.Public, c.Version.Number, c.Version.Courses, c.Version.Programs, c.Version.Published.UTC()}
}

func (s *service) listCatalogs(c call, in *Paging) (*answer[page[CatalogSummary]], error) {
	catalogs, err := s.app.Catalogs(c.ctx, c.user)
	if err != nil {
		return nil, err
	}
	return paged(c, *in, catalogs, each(summarizeCatalog))
}

type catalogDetail struct {
	CatalogSummary
	Settings catalog.Settings `json:"settings"`
}

func getCatalog(_ call, snap *app.Snapshot, _ *CatalogPath) (*answer[catalogDetail], error) {
	return answered(catalogDetail{summarizeCatalog(snap.Info), snap.Catalog.Settings}, nil)
}

type coursesInput struct {
	CatalogPath
	Paging
	Text    string `query:"q" doc:"A code, or words of a title or description. The closest match comes first."`
	Subject string `query:"subject" example:"CS"`
	Tag     string `query:"tag"`
}

func (s *service) listCourses(c call, snap *app.Snapshot, in *coursesInput) (*answer[page[app.CheckedCourse]], error) {
	matches, err := s.app.Search(c.ctx, c.user, snap, app.Filter{Text: in.Text, Subject: in.Subject, Tag: in.Tag})
	if err != nil {
		return nil, err
	}
	return paged(c, in.Paging, matches.Courses, func(ids []catalog.ID) ([]app.CheckedCourse, error) {
		return s.app.ReportCourses(c.ctx, snap, ids)
	})
}

type programsInput struct {
	CatalogPath
	Paging
}

func listPrograms(c call, snap *app.Snapshot, in *programsInput) (*answer[page[catalog.Program]], error) {
	return paged(c, in.Paging, snap.Catalog.Programs, each(func(p catalog.Program) catalog.Program { return p }))
}

func (s *service) checkCatalog(c call, snap *app.Snapshot, _ *CatalogPath) (*answer[*app.CheckedCatalog], error) {
	return answered(s.app.ReportCheck(c.ctx, c.user, snap.Checked))
}

type exportInput struct {
	CatalogPath
	Format string `query:"format" enum:"csv,programs,xlsx,curriculum" default:"csv" doc:"Courses, programs, a workbook of both, or Curricular Analytics."`
}

func (s *service) exportCatalog(c call, snap *app.Snapshot, in *exportInput) (*file, error) {
	format := app.CatalogFormats[in.Format]
	data, err := s.app.ExportCatalog(c.ctx, c.user, snap, format)
	return &file{format.MediaType, data}, err
}

// Reading is the query of every operation that takes files.
type Reading struct {
	Encoding string `query:"encoding" doc:"The files' encoding, where it is not UTF-8." example:"windows-1252"`
}

const likeCurl = "as curl does with -F courses=@catalog.csv -F programs=@programs.csv."

func (s *service) readFiles(c call, catalogID string, reading Reading) (*app.Preview, error) {
	request := c.echo.Request()
	if !strings.HasPrefix(strings.ToLower(request.Header.Get(echo.HeaderContentType)), echo.MIMEMultipartForm) {
		return nil, echo.NewHTTPError(http.StatusBadRequest, "Send the files as a multipart body, "+likeCurl)
	}
	metered := s.app.Receive(c.user, request.Body)
	defer metered.Close()
	request.Body = metered
	uploads, err := s.ReadUploads(c.echo)
	if err != nil {
		return nil, err
	}
	for name, upload := range uploads {
		if name != "courses" && name != "programs" || upload.Name == "" && len(upload.Data) > 0 {
			return nil, invalid(`The part %q is not a file named "courses" or "programs". Send those %s`, name, likeCurl)
		}
	}
	if uploads["courses"].Name == "" {
		return nil, invalid("The catalog file is missing. Send it %s", likeCurl)
	}
	return s.app.ReadUploads(c.ctx, c.user, catalogID, uploads["courses"], uploads["programs"], reading.Encoding)
}

func (s *service) checkFiles(c call, in *Reading) (*answer[*app.CheckedCatalog], error) {
	preview, err := s.readFiles(c, "", *in)
	if err != nil {
		return nil, err
	}
	return answered(s.app.ReportCheck(c.ctx, c.user, preview.Checked))
}

// Importing is the query of both kinds of import.
type Importing struct {
	Reading
	Name string `query:"name" doc:"What to call the catalog. Otherwise it keeps its name, or takes the file's."`
}

func (s *service) importCatalog(c call, in *Importing) (*created[app.ImportReport], error) {
	return s.importVersion(c, &versionInput{Importing: *in})
}

type versionInput struct {
	CatalogPath
	Importing
}

func (s *service) importVersion(c call, in *versionInput) (*created[app.ImportReport], error) {
	preview, err := s.readFiles(c, in.Catalog, in.Reading)
	if err != nil {
		return nil, err
	}
	stored, err := s.app.StorePreview(c.ctx, c.user, preview, cmp.Or(in.Name, preview.Target.Name))
	if err != nil {
		return nil, err
	}
	return &created[app.ImportReport]{Prefix + "/catalogs/" + stored.Info.ID, stored.ImportReport()}, nil
}

func (s *service) setShared(listed bool) func(call, *CatalogPath) (*struct{}, error) {
	return func(c call, in *CatalogPath) (*struct{}, error) {
		return nil, s.app.ShareCatalog(c.ctx, c.user, in.Catalog, listed)
	}
}

func (s *service) deleteCatalog(c call, in *CatalogPath) (*struct{}, error) {
	return nil, s.app.DeleteCatalog(c.ctx, c.user, in.Catalog)
}
