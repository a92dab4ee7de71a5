package rig

import (
	"bytes"
	"compress/gzip"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Client is one browser. It follows no redirect by itself, so that each request is timed alone.
type Client struct {
	URL string
	// Header is sent with every request.
	Header http.Header

	browser *http.Client
}

// NewClient has no cookies yet, and accepts gzip.
func NewClient(site string) *Client {
	jar, _ := cookiejar.New(nil) // it has no error without options
	return &Client{site, http.Header{"Accept-Encoding": {"gzip"}}, &http.Client{
		Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: 16, DisableCompression: true}, Timeout: 2 * time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Body is what a request sends.
type Body struct {
	ContentType string
	Data        []byte
	// InPlace asks for the changed page at once, as the board's script does.
	InPlace bool
}

// Form is made of names and values in turn.
func Form(fields ...string) Body {
	form := url.Values{}
	for field := range slices.Chunk(fields, 2) {
		form.Add(field[0], field[1])
	}
	return Body{ContentType: "application/x-www-form-urlencoded", Data: []byte(form.Encode())}
}

// Files is a form that can hold files. A name such as "plan.json" is a file in the field "plan". Empty values are left out.
func Files(fields ...string) Body {
	var data bytes.Buffer
	form := multipart.NewWriter(&data) // writing to memory cannot fail
	for field := range slices.Chunk(fields, 2) {
		if name, _, isFile := strings.Cut(field[0], "."); !isFile {
			_ = form.WriteField(name, field[1])
		} else if field[1] != "" {
			file, _ := form.CreateFormFile(name, field[0])
			_, _ = io.WriteString(file, field[1])
		}
	}
	_ = form.Close()
	return Body{ContentType: form.FormDataContentType(), Data: data.Bytes()}
}

// Reply is a response, read to its end.
type Reply struct {
	Status int
	Header http.Header
	// Sent is the body as it came, compressed or not.
	Sent []byte
	Took time.Duration
}

// Send makes one request.
func (c *Client) Send(method, path string, body Body) (Reply, error) {
	request, err := http.NewRequest(method, c.URL+path, bytes.NewReader(body.Data))
	if err != nil {
		return Reply{}, err
	}
	request.Header = c.Header.Clone()
	request.Header.Set("Content-Type", body.ContentType)
	if body.InPlace {
		request.Header.Set("Termwise-In-Place", "true")
	}
	began := time.Now()
	response, err := c.browser.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	sent := bytes.NewBuffer(make([]byte, 0, max(response.ContentLength, 0)+bytes.MinRead))
	_, err = sent.ReadFrom(response.Body)
	return Reply{response.StatusCode, response.Header, sent.Bytes(), time.Since(began)}, err
}

// Text is the body, uncompressed. It is empty where that fails.
func (r Reply) Text() string {
	if r.Header.Get("Content-Encoding") != "gzip" {
		return string(r.Sent)
	}
	var text []byte
	if plain, err := gzip.NewReader(bytes.NewReader(r.Sent)); err == nil {
		text, _ = io.ReadAll(plain)
	}
	return string(text)
}

// Location is where a redirect leads, or the address of what was made.
func (r Reply) Location() string { return r.Header.Get("Location") }

// Working reports whether the page shows the progress of a job.
func (r Reply) Working() bool {
	return strings.HasPrefix(r.Header.Get("Content-Type"), "text/html") && strings.Contains(r.Text(), `<div id="progress"`)
}

// Percentile is the time that so many of a hundred do not exceed. It is 0 for no times.
func Percentile(times []time.Duration, percent int) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100]
}
