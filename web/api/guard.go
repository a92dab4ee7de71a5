package api

import (
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humaecho"
	"github.com/labstack/echo/v4"
)

// guard refuses a request that is past its limits or has a garbled query, and keeps Echo's context for the operation.
func guard(limit echo.MiddlewareFunc) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		c := humaecho.UnwrapV4(ctx)
		err := checkQuery(c.Request().URL.RawQuery)
		if err == nil {
			err = limit(func(c echo.Context) error {
				next(huma.WithValue(ctx, echoKey{}, c))
				return nil
			})(c)
		}
		if err != nil {
			c.Error(err)
		}
	}
}

// checkQuery refuses the parameters that huma would pass over in silence.
func checkQuery(query string) error {
	seen := map[string]bool{}
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, _, hasValue := strings.Cut(parameter, "=")
		switch _, err := url.ParseQuery(parameter); {
		case err != nil:
			return invalid("The query parameter %q is not percent-encoded: %v.", name, err)
		case !hasValue:
			return invalid("The query parameter %q has no value. A switch is written as in explain=true.", name)
		case seen[name]:
			return invalid("The query parameter %q is given twice.", name)
		}
		seen[name] = true
	}
	return nil
}
