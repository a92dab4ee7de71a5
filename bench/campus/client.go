package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"
)

// client is one browser. It follows no redirect by itself, so that each request is timed alone.
type client struct {
	*server
	tally   *tally
	browser *http.Client
}

func newClient(s *server, t *tally) *client {
	jar, _ := cookiejar.New(nil) // it has no error without options
	return &client{s, t, &http.Client{
		Jar: jar, Transport: &http.Transport{}, Timeout: time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// reply is a response. One that is not ok has been counted, as a refusal or as a fault.
type reply struct {
	ok       bool
	location string
	body     []byte
}

func (c *client) send(kind action, method, path, contentType string, body io.Reader) reply {
	request, err := http.NewRequest(method, c.url+path, body)
	if err != nil {
		c.tally.fault("%s: %v", kind, err)
		return reply{}
	}
	request.Header.Set("Content-Type", contentType)
	if kind == move {
		request.Header.Set("Termwise-In-Place", "true")
	}
	began := time.Now()
	response, err := c.browser.Do(request)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(response.Body)
	}
	switch {
	case err != nil:
		c.tally.fault("%s: %v", kind, err)
	case response.StatusCode < http.StatusBadRequest:
		c.tally.took(kind, time.Since(began))
		return reply{true, response.Header.Get("Location"), data}
	case response.Header.Get("Retry-After") != "" && (response.StatusCode == http.StatusTooManyRequests || bytes.Contains(data, []byte("very busy"))):
		c.tally.count("refused with " + response.Status)
	default:
		c.tally.fault("%s: %s", kind, response.Status)
	}
	return reply{}
}

func (c *client) get(kind action, path string) reply {
	return c.send(kind, http.MethodGet, path, "", nil)
}

func (c *client) post(kind action, path string, form url.Values) reply {
	return c.send(kind, http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// await follows a form to its job's page, and loads that until the job ends.
func (c *client) await(started reply) reply {
	for page := started; page.ok; {
		if page = c.get(wait, started.location); !bytes.Contains(page.body, []byte(`<div id="progress"`)) {
			return page
		}
	}
	return reply{}
}

// importAgainAndAgain uploads, stores and deletes a large catalog, with a rest between rounds.
func (c *client) importAgainAndAgain(ctx context.Context) {
	var upload bytes.Buffer
	form := multipart.NewWriter(&upload)
	file, _ := form.CreateFormFile("courses", "large.csv") // writing to memory cannot fail
	fmt.Fprintln(file, "code,title,credits,prerequisites,description")
	code := func(i int) string {
		return fmt.Sprintf("%c%c%c %d", 'A'+i/400%26, 'A'+i/10400%26, 'A'+i/270400, 100+i%400)
	}
	for i := range *imported {
		var needs string
		if first := i - i%400; i-first >= 8 {
			needs = fmt.Sprintf("%s and (%s or %s)", code(first+i%400/2), code(first+i%400/3), code(first+i%400/4))
		}
		fmt.Fprintf(file, "%s,Course %d,3,%s,A made-up course with a description of about the usual length for a short one.\n", code(i), i, needs)
	}
	_ = form.Close()
	for pause(ctx, *duration/20) {
		began := time.Now()
		preview := c.send(wait, http.MethodPost, "/imports", form.FormDataContentType(), bytes.NewReader(upload.Bytes()))
		if !c.await(preview).ok {
			continue
		}
		if stored := c.await(c.post(wait, preview.location+"/confirm", url.Values{"name": {"Large"}})); stored.ok {
			c.tally.took(wholeImport, time.Since(began))
			c.post(wait, stored.location+"/delete", nil)
		}
	}
}
