package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"termwise/bench/rig"
)

// client is a browser whose requests are tallied.
type client struct {
	*server
	tally   *tally
	browser *rig.Client
}

func newClient(s *server, t *tally) *client { return &client{s, t, rig.NewClient(s.URL)} }

// reply is a response. One that is not ok has been counted, as a refusal or as a fault.
type reply struct {
	ok bool
	rig.Reply
}

func (c *client) send(kind action, method, path string, body rig.Body) reply {
	body.InPlace = kind == move
	got, err := c.browser.Send(method, path, body)
	switch {
	case err != nil:
		c.tally.fault("%s: %v", kind, err)
	case got.Status < http.StatusBadRequest:
		c.tally.took(kind, got.Took)
		return reply{true, got}
	case got.Header.Get("Retry-After") != "" && (got.Status == http.StatusTooManyRequests || strings.Contains(got.Text(), "very busy")):
		c.tally.count(fmt.Sprint("refused with ", got.Status))
	default:
		c.tally.fault("%s: status %d", kind, got.Status)
	}
	return reply{}
}

func (c *client) get(kind action, path string) reply {
	return c.send(kind, http.MethodGet, path, rig.Body{})
}

func (c *client) post(kind action, path string, fields ...string) reply {
	return c.send(kind, http.MethodPost, path, rig.Form(fields...))
}

// await follows a form to its job's page, and loads that until the job ends.
func (c *client) await(started reply) reply {
	for page := started; page.ok; {
		if page = c.get(wait, started.Location()); !page.Working() {
			return page
		}
	}
	return reply{}
}

// importAgainAndAgain uploads, stores and deletes a large catalog, with a rest between rounds.
func (c *client) importAgainAndAgain(ctx context.Context) {
	upload := rig.Files("courses.csv", rig.ProseCatalog(*imported))
	for pause(ctx, *duration/20) {
		began := time.Now()
		preview := c.send(wait, http.MethodPost, "/imports", upload)
		if !c.await(preview).ok {
			continue
		}
		if stored := c.await(c.post(wait, preview.Location()+"/confirm", "name", "Large")); stored.ok {
			c.tally.took(wholeImport, time.Since(began))
			c.post(wait, stored.Location()+"/delete")
		}
	}
}
