package api

import "strconv"

// Paging is the query of every list.
type Paging struct {
	Offset int `query:"offset" minimum:"0" doc:"How many items to pass over."`
	Limit  int `query:"limit" minimum:"1" maximum:"500" default:"100" doc:"How many items to give at most."`
}

// page is a part of a list.
type page[T any] struct {
	Items []T    `json:"items" nullable:"false"`
	Total int    `json:"total" doc:"How many items the whole list has."`
	Next  string `json:"next,omitempty" doc:"The address of the next page, where there is one."`
}

// paged cuts out the page that was asked for, and has describe turn its items into their JSON form.
func paged[From, To any](c call, p Paging, list []From, describe func([]From) ([]To, error)) (*answer[page[To]], error) {
	start := min(p.Offset, len(list))
	end := min(start+p.Limit, len(list))
	items, err := describe(list[start:end])
	result := page[To]{Items: items, Total: len(list)}
	if end < len(list) {
		address := c.echo.Request().URL
		query := address.Query()
		query.Set("offset", strconv.Itoa(end))
		result.Next = address.EscapedPath() + "?" + query.Encode()
	}
	return answered(result, err)
}

// each describes items one by one.
func each[From, To any](describe func(From) To) func([]From) ([]To, error) {
	return func(items []From) ([]To, error) {
		described := make([]To, len(items))
		for i, item := range items {
			described[i] = describe(item)
		}
		return described, nil
	}
}
