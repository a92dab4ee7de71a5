package plan

import (
	"context"
	"slices"

	"termwise/internal/catalog"
	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

// mostFillers is how many courses the audit suggests for one requirement.
const mostFillers = 60

// Audit is how a plan stands against its goal and its programs.
type Audit struct {
	// Requirements and Claims have an entry for each of the case's requirements.
	Requirements []Standing
	Claims       []Claim
	Problems     []Problem
}

// State sums up a requirement in a word or two.
type State string

// The states.
const (
	StateDone    State = "done"    // met by completed courses
	StatePlanned State = "planned" // met once the plan is followed
	StateByHand  State = "check by hand"
	StateWaived  State = "waived"
	StateMissing State = "missing"
)

// Standing is how far one requirement has come.
type Standing struct {
	FilledRequirement
	// Met covers what can be checked. ByHand lists the rest.
	Met     bool   `json:"met"`
	State   State  `json:"state"`
	Rule    string `json:"rule"`
	Overlap bool   `json:"overlap,omitempty"`
	// Done and Planned split Courses.
	Done     []string `json:"done"`
	Planned  []string `json:"planned"`
	Progress Progress `json:"progress"`
	// Missing says what an unmet requirement still needs, and CouldFill names courses that would help.
	Missing   string   `json:"missing,omitempty"`
	CouldFill []string `json:"could_fill"`
}

// Progress reads "Done + Planned of Needed Unit". Planned leaves out what is done.
type Progress struct {
	Done    float64 `json:"done"`
	Planned float64 `json:"planned"`
	Needed  float64 `json:"needed"`
	// Unit is "credits", "courses" or, for a rule that mixes them, "parts".
	Unit string `json:"unit"`
}

// Audit allocates courses to requirements as [Layout.Allocate] does, and reports on each.
func (l *Layout) Audit(ctx context.Context) (Audit, error) {
	claims, err := l.Allocate(ctx)
	if err != nil {
		return Audit{}, err
	}
	audit := Audit{Requirements: make([]Standing, len(claims)), Claims: claims, Problems: slices.Collect(l.GoalProblems)}
	for r, claim := range claims {
		requirement, counted := &l.Case.Requirements[r], l.CountedFor(claim)
		standing := l.standing(requirement, claim)
		if !standing.Met {
			lacked := requirement.Need.LackedCodes(counted)
			standing.Missing = requirement.Need.Lack(counted) + l.countedElsewhere(r, claims)
			for _, id := range l.Fillers(requirement.Need.Lacking(counted), mostFillers) {
				standing.CouldFill = append(standing.CouldFill, l.Case.Catalog.Course(id).Code)
			}
			p := l.problem(Unmet, -1, requirement.Title()+" still needs "+standing.Missing+".", lacked...)
			p.Other, p.Need = r, requirement.Need
			audit.Problems = append(audit.Problems, p)
		}
		audit.Requirements[r] = standing
	}
	return audit, nil
}

// CountedFor counts for a requirement with this claim.
func (l *Layout) CountedFor(claim Claim) Counter {
	held := make([]bool, l.units())
	l.hold(claim, held)
	return l.countedAmong(held)
}

func (l *Layout) standing(requirement *Requirement, claim Claim) Standing {
	need, held := requirement.Need, make([]bool, l.units())
	l.hold(claim, held)
	counted, done := l.countedAmong(held), l.earnedAmong(held)
	s := Standing{
		FilledRequirement: l.filled(requirement, held), Met: need.Met(counted), State: StatePlanned,
		Rule: requirement.Rule.String(), Overlap: requirement.Overlap,
		Done: []string{}, Planned: []string{}, CouldFill: []string{},
	}
	retaken := make([]bool, len(held))
	for _, i := range claim.Placements {
		s.Planned, retaken[l.unitOf(i)] = append(s.Planned, l.Takings[i].Name()), true
	}
	for _, index := range claim.Records {
		if !retaken[index] {
			s.Done = append(s.Done, l.Case.Record[index].Code)
		}
	}
	s.Progress = need.progressOf(done, counted)
	switch {
	case requirement.Waived:
		s.State = StateWaived
	case !s.Met:
		s.State = StateMissing
	case len(s.ByHand) > 0:
		s.State = StateByHand
	case need.Met(done):
		s.State = StateDone
	}
	return s
}

// countedElsewhere explains a course that a requirement lacks although the student has it.
func (l *Layout) countedElsewhere(r int, claims []Claim) string {
	requirements := l.Case.Requirements
	held, words := make([]bool, l.units()), []string(nil)
	lacking := requirements[r].Need.Lacking(l.CountedFor(claims[r]))
	for other := range requirements {
		sameProgram := requirements[other].Program == requirements[r].Program
		if other == r || requirements[other].Overlap || !sameProgram && l.Case.Request.MaxShared == nil {
			continue
		}
		l.hold(claims[other], held)
		for _, leaf := range lacking {
			for unit := range l.weights(leaf) {
				if leaf.Named() && held[unit] {
					words = append(words, l.unitName(unit)+" already counts for "+requirements[other].Name)
				}
			}
		}
	}
	if len(words) == 0 {
		return ""
	}
	return "; " + List(Distinct(words), "and")
}

// Fillers lists up to so many courses that could be added to the plan and would count for one of the leaves.
// It leaves out the leaves that any course would fill.
func (l *Layout) Fillers(leaves []*Need, most int) []catalog.ID {
	var ids []catalog.ID
	for _, leaf := range leaves {
		for _, id := range leaf.Pool.Courses {
			if len(ids) == most {
				return ids
			}
			if option := l.Case.Option(id); l.CanAdd(id) && leaf.Weight(option.Credits, option.Retake) > 0 && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// CanAdd reports whether one more taking of a course could count, were it well placed.
func (l *Layout) CanAdd(id catalog.ID) bool {
	c := l.Case
	option, offered := c.Option(id), c.Catalog.Course(id).Offered
	if option.Bar != BarNone || offered.Never || !offered.Stated() && c.Catalog.Settings.UnstatedIsNever {
		return false
	}
	for range l.Among(&Pool{Courses: c.Catalog.Excludes(id)}) {
		return false
	}
	left := option.Takings
	for at := l.latestOf(id); at >= 0; at = l.Takings[at].previous {
		left--
	}
	return left > 0
}

// progress is the share of a need that is met, from 0 to 1.
func (n *Need) progress(counted Counter) float64 {
	switch {
	case n == nil || n.Amount <= 0 || n.AtMost():
		return 1
	case n.Pool != nil:
		return min(float64(counted(n))/float64(n.Amount), 1)
	}
	parts, amount := n.toFill()
	if amount <= 0 {
		return 1
	}
	shares := make([]float64, len(parts))
	for i, part := range parts {
		shares[i] = part.progress(counted)
	}
	slices.Sort(shares)
	var sum float64
	for _, share := range shares[max(len(shares)-amount, 0):] {
		sum += share
	}
	return sum / float64(amount)
}

// toFill is a group without its limits, which an empty plan keeps too.
func (n *Need) toFill() (parts []*Need, amount int) {
	parts = slices.DeleteFunc(slices.Clone(n.Parts), (*Need).AtMost)
	return parts, int(n.Amount) - len(n.Parts) + len(parts)
}

func (n *Need) progressOf(done, counted Counter) Progress {
	p := Progress{Needed: 1, Unit: "parts"}
	switch {
	case n == nil || n.AtMost():
	case n.Pool != nil && n.Rule.Kind == rule.KindCredits:
		p.Needed, p.Unit = credit.Amount(n.Amount).Float(), "credits"
	case n.Pool != nil:
		p.Needed, p.Unit = float64(n.Amount), "courses"
	default:
		parts, amount := n.toFill()
		if len(parts) == 1 && amount == 1 {
			return parts[0].progressOf(done, counted)
		}
		if p.Needed = float64(max(amount, 1)); amount > 0 && !slices.ContainsFunc(parts, func(part *Need) bool { return !part.oneCourse() }) {
			p.Unit = "courses"
		}
	}
	hundredths := func(counted Counter) credit.Amount { return credit.Amount(n.progress(counted)*p.Needed*100 + 1e-6) }
	p.Done, p.Planned = hundredths(done).Float(), (hundredths(counted) - hundredths(done)).Float()
	return p
}

// oneCourse reports whether any way of meeting the need is a single named course.
func (n *Need) oneCourse() bool {
	if n.Pool != nil {
		return n.Named()
	}
	return n.Amount == 1 && !slices.ContainsFunc(n.Parts, func(part *Need) bool { return !part.oneCourse() })
}
