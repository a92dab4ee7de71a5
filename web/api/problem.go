package api

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"termwise/internal/app"
	"termwise/internal/planner/plan"
)

// located is an error about one part of a request.
type located struct {
	error
	detail huma.ErrorDetail
}

func (l located) Unwrap() error { return l.error }

func invalid(format string, args ...any) error {
	return &app.Error{Kind: app.Invalid, Message: fmt.Sprintf(format, args...)}
}

// problem words an error as RFC 9457 has it.
func (s *service) problem(c echo.Context, err error) error {
	status, message := s.Explain(c, err)
	problem := newProblem(status, message)
	if part, ok := errors.AsType[located](err); ok {
		problem.Add(&part.detail)
	} else if fault, ok := errors.AsType[*plan.RequestError](err); ok {
		problem.Add(&huma.ErrorDetail{Location: "request." + fault.Key, Message: fault.Cause})
	}
	if status == http.StatusUnauthorized {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	return problem
}

func newProblem(status int, message string) *huma.ErrorModel {
	return &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: message}
}

// WriteProblem answers a request that was refused before it reached an operation.
func WriteProblem(c echo.Context, status int, message string) {
	switch status {
	case http.StatusNotFound:
		message = "There is no such operation. " + Prefix + "/openapi.json lists them."
	case http.StatusMethodNotAllowed:
		message = "This address takes " + strings.TrimPrefix(c.Response().Header().Get(echo.HeaderAllow), "OPTIONS, ") + ", not " + c.Request().Method + "."
	}
	c.Response().Header().Set(echo.HeaderContentType, "application/problem+json")
	_ = c.JSON(status, newProblem(status, message)) // it fails only where the client has gone
}
