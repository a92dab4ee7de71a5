package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/planner/plan"
)

const tokenScheme = "token"

// newConfig has none of huma's own routes: its docs page loads scripts from another host.
func newConfig() huma.Config {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[credit.Amount](), reflect.TypeFor[float64]())
	// Otherwise it would pass for bytes.
	schemas.RegisterTypeAlias(reflect.TypeFor[[]catalog.Season](), reflect.TypeFor[[]string]())
	// The readers take a code alone for a completed course.
	completed := schemas.Schema(reflect.TypeFor[plan.Request](), false, "").Properties["completed"]
	completed.Items = codeOr(completed.Items)
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Termwise", Version: "1", Description: "Catalogs, checks and plans, as the pages and the command line give them."},
			Servers: []*huma.Server{{URL: Prefix}},
			Components: &huma.Components{
				Schemas: schemas,
				SecuritySchemes: map[string]*huma.SecurityScheme{
					tokenScheme: {Type: "http", Scheme: "bearer", Description: "A personal token, from the account page."},
				},
			},
		},
		Formats: huma.DefaultFormats, DefaultFormat: echo.MIMEApplicationJSON, RejectUnknownQueryParameters: true,
	}
}

func securityOf(op operation) []map[string][]string {
	ways := []map[string][]string{{tokenScheme: {}}}
	if !op.personal {
		ways = append(ways, map[string][]string{})
	}
	return ways
}

func codeOr(course *huma.Schema) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString, Description: "A course's code."}, course}}
}

func object(required string, properties map[string]*huma.Schema) *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, Required: []string{required}, Properties: properties}
}

func body(mediaType string, schema *huma.Schema) *huma.RequestBody {
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{mediaType: {Schema: schema}}}
}

func (s *service) requestSchema() *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[plan.Request](), true, "")
}

func (s *service) requestBody() *huma.RequestBody {
	return body(echo.MIMEApplicationJSON, s.requestSchema())
}

// scheduleBody is the little of a schedule that [plan.ReadSchedule] needs. A whole one is valid too.
func (s *service) scheduleBody() *huma.RequestBody {
	text := &huma.Schema{Type: huma.TypeString}
	courses := &huma.Schema{Type: huma.TypeArray, Items: codeOr(object("code", map[string]*huma.Schema{"code": text}))}
	terms := &huma.Schema{Type: huma.TypeArray, Items: object("courses", map[string]*huma.Schema{"name": text, "courses": courses})}
	return body(echo.MIMEApplicationJSON, object("terms", map[string]*huma.Schema{"terms": terms, "request": s.requestSchema()}))
}

func binary(description string) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "binary", Description: description}
}

func uploadBody() *huma.RequestBody {
	return body(echo.MIMEMultipartForm, object("courses", map[string]*huma.Schema{
		"courses":  binary("The catalog: a CSV, xlsx or Curricular Analytics file."),
		"programs": binary("Programs and their requirements."),
	}))
}

func fileResponses(mediaTypes []string) map[string]*huma.Response {
	if len(mediaTypes) == 0 {
		return nil
	}
	content := map[string]*huma.MediaType{}
	for _, mediaType := range mediaTypes {
		content[mediaType] = &huma.MediaType{Schema: binary("")}
	}
	return map[string]*huma.Response{"200": {Description: "The file.", Content: content}}
}
