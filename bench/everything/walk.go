package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"termwise/bench/rig"
)

// A page is repeated this often, or for this long.
const (
	mostRepeats = 101
	repeatFor   = 250 * time.Millisecond
)

// walk is one person who uses a server. A step that fails is noted as a miss, and the walk goes on.
type walk struct {
	*bench
	*input
	client *rig.Client
	table  *table
	// ids fill the parameters of a route, such as ":plan".
	ids map[string]string
	// revision is the saved plan's.
	revision int
}

func (b *bench) newWalk(server *rig.Server, in *input, t *table) *walk {
	return &walk{bench: b, input: in, client: rig.NewClient(server.URL), table: t, ids: map[string]string{}}
}

func (b *bench) walkSites() error {
	var t table
	for _, in := range b.inputs {
		server, err := b.serve(in.file("web"))
		if err != nil {
			return err
		}
		w := b.newWalk(server, in, &t)
		w.ids[":ticket"] = path.Base(strings.TrimSpace(server.Greeting))
		w.everyRoute()
		if err := server.Stop(); err != nil {
			return err
		}
		t.add("the server's memory", job, in.size, figures{mib: server.Peak})
	}
	return b.report(t)
}

var (
	parameter = regexp.MustCompile(`:[a-z]+`)
	markup    = regexp.MustCompile(`(?s)^.*<main[^>]*>|<[^>]*>`)
)

// send makes the request of a route such as "GET /plans/:plan". It waits out a limit on its pace, which is not timed.
func (w *walk) send(route, query string, body rig.Body) rig.Reply {
	method, pattern, _ := strings.Cut(route, " ")
	address := parameter.ReplaceAllStringFunc(pattern, func(name string) string { return url.PathEscape(w.ids[name]) }) + query
	for w.ctx.Err() == nil {
		reply, err := w.client.Send(method, address, body)
		if seconds, _ := strconv.ParseFloat(reply.Header.Get("Retry-After"), 64); reply.Status == http.StatusTooManyRequests && seconds <= 2 {
			time.Sleep(time.Second)
			continue
		}
		if reply.Status >= http.StatusBadRequest {
			err = errors.New(strings.Join(strings.Fields(markup.ReplaceAllString(reply.Text(), " ")), " "))
		}
		if err != nil {
			w.miss("%s: %s%s: status %d: %.300v", w.size, route, query, reply.Status, err)
			break
		}
		return reply
	}
	return rig.Reply{}
}

// repeat times a request again and again.
func (w *walk) repeat(name string, request func(nth int) rig.Reply) (last rig.Reply) {
	var f figures
	for spent := time.Duration(0); len(f.times) < mostRepeats && spent < repeatFor; {
		if last = request(len(f.times)); last.Status == 0 {
			break
		}
		f.times, f.bytes = append(f.times, last.Took), max(f.bytes, len(last.Sent))
		if len(f.times) > 1 {
			spent += last.Took
		}
	}
	w.table.add(name, page, w.size, f)
	return last
}

// open times some pages.
func (w *walk) open(patterns ...string) {
	for _, pattern := range patterns {
		w.vary(pattern, "", []string{""})
	}
}

// vary times a page whose query ends with each of some values in turn.
func (w *walk) vary(pattern, query string, values []string) rig.Reply {
	list := queries(query, values)
	return w.repeat("GET "+pattern+query, func(nth int) rig.Reply { return w.send("GET "+pattern, list[nth%len(list)], rig.Body{}) })
}

// resend times a form that can be sent many times.
func (w *walk) resend(route string, body rig.Body) {
	w.repeat(route, func(int) rig.Reply { return w.send(route, "", body) })
}

// outcome is the page that a request ends at.
type outcome struct {
	rig.Reply
	// trail holds the addresses that it was sent on to.
	trail []string
}

// id ends the last address.
func (o outcome) id() string {
	address, _, _ := strings.Cut(o.Location(), "?")
	if len(o.trail) > 0 {
		address, _, _ = strings.Cut(o.trail[len(o.trail)-1], "?")
	}
	return path.Base(address)
}

// once times a request up to the page that it ends at, through redirects and progress.
func (w *walk) once(k kind, route string, body rig.Body) outcome {
	o := outcome{Reply: w.send(route, "", body)}
	took := o.Took
	for began, first := time.Now(), took; o.Status == http.StatusSeeOther || o.Working(); took = first + time.Since(began) {
		if o.Status == http.StatusSeeOther {
			o.trail = append(o.trail, o.Location())
		} else {
			time.Sleep(5 * time.Millisecond)
		}
		if len(o.trail) == 0 {
			o.Reply = w.send(route, "", body)
		} else {
			o.Reply = w.send("GET ", o.trail[len(o.trail)-1], rig.Body{})
		}
	}
	w.table.add(route, k, w.size, figures{times: []time.Duration{took}, bytes: len(o.Sent)})
	return o
}

// post sends a form once.
func (w *walk) post(k kind, pattern string, fields ...string) outcome {
	return w.once(k, "POST "+pattern, rig.Form(fields...))
}

// fetch asks once for what takes a job to make.
func (w *walk) fetch(k kind, pattern string) { w.once(k, "GET "+pattern, rig.Body{}) }

// find is the group of a pattern in a page.
func (w *walk) find(reply rig.Reply, pattern string) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(reply.Text())
	if match == nil {
		w.miss("%s: a page lacks %s", w.size, pattern)
		return ""
	}
	return match[1]
}

// revised is a form for the saved plan, which makes its next revision.
func (w *walk) revised(fields ...string) []string {
	w.revision++
	return append(fields, "revision", fmt.Sprint(w.revision-1))
}
