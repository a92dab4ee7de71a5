package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"termwise/internal/planner/plan"
)

// student generates a plan and saves it as a guest, and then browses, moves its cards and tries other goals.
type student struct {
	*client
	random *rand.Rand

	// The rest is the plan as the server's acknowledgements say that it must be.
	path            string
	revision, terms int
	// cards are the codes that can be moved, in the order of the plan's entries.
	cards  []string
	termOf map[string]int
}

func (s *student) study(ctx context.Context) {
	for ok := ctx.Err() == nil; ok; ok = pause(ctx, time.Duration(s.random.ExpFloat64()*float64(*thinking))) {
		switch dice := s.random.IntN(100); {
		case s.path == "":
			s.generateAndSave()
		case dice < 2:
			s.generate()
		case dice < 45:
			s.moveCard()
		default:
			s.browse()
		}
	}
	if s.path == "" {
		s.tally.count("students who never had a plan")
	} else if _, stored := s.export(finalCheck); !maps.Equal(stored, s.termOf) {
		s.tally.fault("lost edit: the stored plan is not what was acknowledged")
	}
}

func (s *student) browse() {
	course := s.Courses[s.random.IntN(len(s.Courses))]
	word, _, _ := strings.Cut(course.Title, " ")
	pages := []string{
		"/", s.path, s.path + "/audit", s.catalogPath, s.catalogPath + "/plan",
		s.catalogPath + "?q=" + url.QueryEscape(word), s.catalogPath + "/course?code=" + url.QueryEscape(course.Code),
	}
	s.get(browse, pages[s.random.IntN(len(pages))])
}

// generate asks for a program or, half of the time and where there are none, for the way to one course.
func (s *student) generate() (result string, page reply) {
	form := []string{"goal", s.Courses[s.random.IntN(len(s.Courses))].Code}
	if len(s.Programs) > 0 && s.random.IntN(2) == 0 {
		form = []string{"programs", s.Programs[s.random.IntN(len(s.Programs))].Name}
	}
	began, started := time.Now(), s.post(submit, s.catalogPath+"/plan", form...)
	if page = s.await(started); page.ok {
		s.tally.took(wholeSearch, time.Since(began))
	}
	return started.Location(), page
}

func (s *student) generateAndSave() {
	result, page := s.generate()
	if !strings.Contains(page.Text(), result+"/save") {
		return // there is no plan for that goal, or the server was busy
	}
	if s.path, s.revision = s.post(submit, result+"/save", "name", "Mine").Location(), 1; s.path != "" {
		s.cards, s.termOf = s.export(browse)
		s.terms = slices.Max(append(slices.Collect(maps.Values(s.termOf)), 1)) + 1
	}
}

// export reads the stored plan. Where a code is listed twice, listings no longer count entries, so the cards end before it.
func (s *student) export(kind action) (cards []string, termOf map[string]int) {
	var schedule plan.Schedule
	if err := json.Unmarshal([]byte(s.get(kind, s.path+"/export").Text()), &schedule); err != nil {
		s.tally.fault("export: %v", err)
	}
	termOf, counting := map[string]int{}, true
	for at, term := range schedule.Terms {
		for _, course := range term.Courses {
			if _, again := termOf[course.Code]; again {
				if first := slices.Index(cards, course.Code); first >= 0 {
					cards = cards[:first]
				}
				counting = false
				continue
			}
			if termOf[course.Code] = at; counting {
				cards = append(cards, course.Code)
			}
		}
	}
	return cards, termOf
}

// moveCard sends the revision that its own count gives, so a lost edit is also a 409 on the next.
func (s *student) moveCard() {
	if len(s.cards) == 0 {
		return
	}
	entry := s.random.IntN(len(s.cards))
	term := (s.termOf[s.cards[entry]] + 1 + s.random.IntN(s.terms-1)) % s.terms
	edits := fmt.Sprintf(`[{"kind": "move", "entry": %d, "term": %d}]`, entry, term)
	if s.post(move, s.path+"/edit", "revision", strconv.Itoa(s.revision), "edits", edits).ok {
		s.revision++
		s.termOf[s.cards[entry]] = term
	}
}
