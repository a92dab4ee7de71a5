// Package api is the JSON API under /api/v1.
//
// An operation decodes, calls package app and returns what the command line would print with --json.
// A personal token is the only credential: cookies are ignored, so no other site can act through a browser.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
)

// Prefix is the path that every operation's begins with.
const Prefix = "/api/v1"

// Site is what the API shares with the pages.
type Site struct {
	// Explain turns an error into a status and words for the user, and sets Retry-After where waiting helps.
	Explain func(echo.Context, error) (status int, message string)
	// ReadUploads reads the files of a multipart body.
	ReadUploads func(echo.Context) (map[string]app.Upload, error)
	// Limit bounds the size and time of a request, and LimitUpload those of one with files.
	Limit, LimitUpload echo.MiddlewareFunc
}

type service struct {
	Site
	app *app.App
	api huma.API
}

// Mount adds the API's routes.
func Mount(e *echo.Echo, a *app.App, site Site) {
	config := newConfig()
	s := &service{Site: site, app: a}
	// A group with middleware of its own would answer a wrong method with 404.
	s.api = humaecho.NewV4WithGroup(e, e.Group(Prefix), config)
	s.addCatalogs()
	s.addPlanning()
	s.addPlans()
	describe := sync.OnceValues(func() ([]byte, error) { return json.Marshal(config.OpenAPI) })
	e.GET(Prefix+"/openapi.json", func(c echo.Context) error {
		description, err := describe()
		if err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, description)
	})
}

// operation is a route, and what the description says of it.
type operation struct {
	id, route, summary string
	// status is that of success, where it is not 200 or, with no body, 204.
	status int
	// personal operations need a token. The rest treat a caller without one as a visitor.
	personal bool
	// body is read by the handler and not by huma, so that its errors are those of the command line.
	body *huma.RequestBody
	// files are the media types of an answer that is not JSON.
	files []string
}

// call is one request, from someone who is identified.
type call struct {
	ctx  context.Context
	user *app.User
	echo echo.Context
}

type echoKey struct{}

func add[In, Out any](s *service, op operation, handle func(call, *In) (*Out, error)) {
	limit := s.Limit
	if op.body != nil && op.body.Content[echo.MIMEMultipartForm] != nil {
		limit = s.LimitUpload
	}
	method, path, _ := strings.Cut(op.route, " ")
	huma.Register(s.api, huma.Operation{
		OperationID: op.id, Method: method, Path: path, Summary: op.summary, DefaultStatus: op.status,
		Security: securityOf(op), Responses: fileResponses(op.files), Middlewares: huma.Middlewares{guard(limit)},
	}, func(ctx context.Context, in *In) (out *Out, err error) {
		c := call{ctx: ctx, echo: ctx.Value(echoKey{}).(echo.Context)}
		if c.user, err = s.identify(c, op.personal); err == nil {
			out, err = handle(c, in)
		}
		if err != nil {
			return nil, s.problem(c.echo, err)
		}
		return out, nil
	})
	if op.body != nil {
		item := s.api.OpenAPI().Paths[path]
		map[string]*huma.Operation{http.MethodPost: item.Post, http.MethodPut: item.Put}[method].RequestBody = op.body
	}
}

func (s *service) identify(c call, personal bool) (user *app.User, err error) {
	credentials := strings.Fields(c.echo.Request().Header.Get(echo.HeaderAuthorization))
	switch {
	case len(credentials) == 2 && strings.EqualFold(credentials[0], "Bearer"):
		if user, err = s.app.UserOfAPIToken(c.ctx, credentials[1]); err != nil {
			return nil, err
		}
	case len(credentials) == 0 && !personal:
		user = &app.User{}
	default:
		return nil, &app.Error{Kind: app.Unauthenticated, Message: `Make a token on your account page, and send it as "Authorization: Bearer TOKEN".`}
	}
	user.Address = c.echo.RealIP()
	return user, nil
}

// readBody decodes the body with one of package plan's readers.
func readBody[T any](c call, decode func([]byte) (T, error)) (value T, err error) {
	data, err := io.ReadAll(c.echo.Request().Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return value, err
	}
	if err == nil {
		value, err = decode(data)
	}
	if err != nil && app.KindOf(err) == app.Internal {
		err = invalid("body: %v", err)
	}
	return value, err
}

func asSent(body []byte) ([]byte, error) { return body, nil }

// answer is a response of JSON alone.
type answer[T any] struct{ Body T }

func answered[T any](body T, err error) (*answer[T], error) { return &answer[T]{body}, err }

// created is the response for something new.
type created[T any] struct {
	Location string `header:"Location"`
	Body     T
}

// file is a response that is not JSON.
type file struct {
	MediaType string `header:"Content-Type" hidden:"true"`
	Body      []byte
}
