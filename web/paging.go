package web

import (
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"
)

const rowsPerPage = 50

// paging is where one page stands in a list.
type paging struct {
	Page, Pages int // from 1
	Skipped     int
	Total       int
	address     url.URL
}

// paged cuts out the page of a list that the request asks for, or the nearest that there is.
func paged[T any](c echo.Context, list []T, size int) ([]T, paging) {
	asked, _ := strconv.Atoi(c.FormValue("page"))
	p := paging{Pages: max((len(list)+size-1)/size, 1), Total: len(list), address: *c.Request().URL}
	p.Page = min(max(asked, 1), p.Pages)
	p.Skipped = (p.Page - 1) * size
	return first(list[p.Skipped:], size), p
}

func (p paging) link(page int) string {
	query := p.address.Query()
	query.Set("page", strconv.Itoa(page))
	return p.address.EscapedPath() + "?" + query.Encode()
}

// first is the start of a list, of at most n items.
func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
