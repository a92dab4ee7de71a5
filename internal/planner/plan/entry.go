package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// Entry is one card of a plan made by hand. A course that runs for several terms has one, in its first.
type Entry struct {
	Code string `json:"code,omitempty"`
	// Term is the index of its first term, from 0 to below [catalog.MaxTerms].
	Term int `json:"term"`
	// Custom marks a placeholder or a course of the student's own, which counts toward loads and credit totals only.
	Custom bool `json:"custom,omitempty"`
	// Title and Credits are used only where the catalog does not give them.
	Title   string        `json:"title,omitempty"`
	Credits credit.Amount `json:"credits,omitempty"`
	// Chosen marks a course that is never shown as a free slot, even if it is there only for its credits.
	Chosen bool `json:"chosen,omitempty"`
	// Note is the student's own.
	Note string `json:"note,omitempty"`
}

// Open reads a schedule against a catalog. A nil request stands for the one that the schedule carries, if any.
// What the request leaves out is taken from the schedule: the start, single extra terms and chosen credits.
func Open(cat *catalog.Catalog, schedule *Schedule, request *Request, today time.Time) (*Case, []Entry, error) {
	var filled Request
	if request != nil {
		filled = *request
	} else if schedule.Request != nil {
		filled = *schedule.Request
	}
	named, err := schedule.namedTerms(cat.Settings)
	if err != nil {
		return nil, nil, err
	}
	if len(named) > 0 && filled.Start == "" {
		filled.Start = schedule.Terms[0].Name
	}
	calendar, err := newCalendar(cat.Settings, &filled, today)
	if err != nil {
		return nil, nil, err
	}
	for i, term := range named {
		if at, studied := calendar.Index(term); at == 0 && !studied || at+len(named) > catalog.MaxTerms {
			named = nil // the request moves the plan to other years, so only the order of its terms is kept
			break
		} else if !studied {
			filled.ExtraTerms = append(slices.Clip(filled.ExtraTerms), schedule.Terms[i].Name)
		}
	}
	filled.Credits = schedule.chosenCredits(cat, filled.Credits)
	c, err := NewDraftCase(cat, filled, today)
	if err != nil {
		return nil, nil, err
	}
	return c, c.entriesOf(schedule, named), nil
}

// namedTerms reads the terms' names. It gives none where they are only labels, such as "Semester 3".
// Dates out of order, or among labels, are an error: the plan would be judged in terms other than those it names.
func (s *Schedule) namedTerms(settings catalog.Settings) ([]catalog.Term, error) {
	var terms []catalog.Term
	var unread error
	for i := range s.Terms {
		term, err := settings.ParseTerm(s.Terms[i].Name)
		switch last := len(terms) - 1; {
		case err != nil:
			unread = cmp.Or(unread, fmt.Errorf("term %d: %w", i+1, err))
		case last >= 0 && term.Compare(terms[last]) <= 0:
			return nil, &RequestError{"schedule", fmt.Sprintf("term %d: %s is listed after %s: list each term once, in order",
				i+1, s.Terms[i].Name, settings.TermName(terms[last]))}
		default:
			terms = append(terms, term)
		}
	}
	if unread != nil && terms != nil {
		return nil, &RequestError{"schedule", unread.Error()}
	}
	return terms, nil
}

func (s *Schedule) chosenCredits(cat *catalog.Catalog, asked map[string]credit.Amount) map[string]credit.Amount {
	chosen, settled := map[string]credit.Amount{}, map[catalog.ID]bool{}
	maps.Copy(chosen, asked)
	for code := range asked {
		id, _ := cat.Lookup(code)
		settled[id] = true
	}
	for _, term := range s.Terms {
		for _, listed := range term.Courses {
			id, ok := cat.Lookup(listed.Code)
			if !ok || listed.Custom || settled[id] {
				continue
			}
			course := cat.Course(id)
			if whole := listed.Credits * credit.Amount(course.Length); course.Credits.Min < whole && whole <= course.Credits.Max {
				chosen[course.Code], settled[id] = whole, true
			}
		}
	}
	return chosen
}

func (c *Case) entriesOf(schedule *Schedule, named []catalog.Term) []Entry {
	type listing struct {
		key  string
		term int
	}
	var entries []Entry
	continued := map[listing]int{}
	for index, term := range schedule.Terms {
		if named != nil {
			index, _ = c.Calendar.Index(named[index])
		}
		for _, listed := range term.Courses {
			entry := Entry{Code: strings.TrimSpace(listed.Code), Term: index, Custom: listed.Custom, Note: listed.Note}
			if id, ok := c.Catalog.Lookup(listed.Code); ok && !listed.Custom {
				course := c.Catalog.Course(id)
				key := rule.Key(course.Code)
				if continued[listing{key, index}] > 0 {
					continued[listing{key, index}]--
					continue
				}
				for later := index + 1; later < index+course.Length; later++ {
					continued[listing{key, later}]++
				}
				entry.Code = course.Code
			} else {
				entry.Title, entry.Credits = listed.Title, listed.Credits
			}
			entries = append(entries, entry)
		}
	}
	return entries
}
