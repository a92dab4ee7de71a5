package plan

import (
	"fmt"
	"iter"

	"termwise/internal/catalog/credit"
)

// A unit is what a requirement can be given: a completed course or a taking. The units are numbered
// with the record first. A retake has the number of the pass that it improves.

func (l *Layout) units() int { return len(l.Case.Record) + len(l.Takings) }

func (l *Layout) unitOf(taking int) int {
	if t := &l.Takings[taking]; t.retake() {
		passes := l.Case.RecordOf(t.Course)
		return passes[len(passes)-1]
	}
	return len(l.Case.Record) + taking
}

func (l *Layout) unitCredits(unit int) credit.Amount {
	if record := l.Case.Record; unit < len(record) {
		return record[unit].Credits
	}
	return l.Takings[unit-len(l.Case.Record)].Credits
}

func (l *Layout) unitName(unit int) string {
	if record := l.Case.Record; unit < len(record) {
		return record[unit].Code
	}
	return l.Takings[unit-len(l.Case.Record)].Name()
}

// weights yields the units in a leaf's pool, with what each adds. A retaken course may come twice.
func (l *Layout) weights(leaf *Need) iter.Seq2[int, int64] {
	return func(yield func(int, int64) bool) {
		for _, index := range leaf.Pool.Records {
			if !yield(index, leaf.Weight(l.Case.Record[index].Credits, false)) {
				return
			}
		}
		for i := range l.Among(leaf.Pool) {
			if !yield(l.unitOf(i), l.Takings[i].weight(leaf)) {
				return
			}
		}
	}
}

func (l *Layout) hasAny(leaf *Need) bool {
	for range l.weights(leaf) {
		return true
	}
	return false
}

// countedAmong counts for a requirement that holds these units.
func (l *Layout) countedAmong(held []bool) Counter {
	return func(leaf *Need) int64 { return l.countHeld(leaf, held) }
}

func (l *Layout) countHeld(leaf *Need, held []bool) (total int64) {
	for unit, weight := range l.weights(leaf) {
		if held[unit] {
			total += weight
		}
	}
	return total
}

// earnedAmong is countedAmong without the plan.
func (l *Layout) earnedAmong(held []bool) Counter {
	return func(leaf *Need) (total int64) {
		for _, index := range leaf.Pool.Records {
			if held[index] {
				total += leaf.Weight(l.Case.Record[index].Credits, false)
			}
		}
		return total
	}
}

// hold marks the units of a claim, and no others.
func (l *Layout) hold(claim Claim, held []bool) {
	clear(held)
	for _, index := range claim.Records {
		held[index] = true
	}
	for _, i := range claim.Placements {
		held[l.unitOf(i)] = true
	}
}

func (l *Layout) claimOf(held []bool) Claim {
	var claim Claim
	for index := range l.Case.Record {
		if held[index] {
			claim.Records = append(claim.Records, index)
		}
	}
	for _, i := range l.byTerm {
		if !l.Takings[i].Void && held[l.unitOf(i)] {
			claim.Placements = append(claim.Placements, i)
		}
	}
	return claim
}

func (l *Layout) filled(requirement *Requirement, held []bool) FilledRequirement {
	filled := FilledRequirement{Program: requirement.Program, Requirement: requirement.Name, Courses: []string{}}
	filled.ByHand = append([]string{}, requirement.Need.conditions(l.countedAmong(held))...)
	for unit, holds := range held {
		if holds {
			filled.Courses = append(filled.Courses, l.unitName(unit))
		}
	}
	return filled
}

// ClaimsOf reads back the claims that [Layout.Schedule] wrote out as codes.
func (l *Layout) ClaimsOf(filled []FilledRequirement) []Claim {
	claims, spentIn := make([]Claim, len(l.Case.Requirements)), make([]string, l.units())
	for r, requirement := range l.Case.Requirements[:min(len(claims), len(filled))] {
		held := make([]bool, l.units())
		for _, code := range filled[r].Courses {
			for unit := range held {
				if !held[unit] && l.unitName(unit) == code && (requirement.Overlap || spentIn[unit] != requirement.Program) {
					if held[unit] = true; !requirement.Overlap {
						spentIn[unit] = requirement.Program
					}
					break
				}
			}
		}
		claims[r] = l.claimOf(held)
	}
	return claims
}

func (l *Layout) checkClaims(claims []Claim) error {
	requirements := l.Case.Requirements
	if len(requirements) == 0 {
		return nil
	}
	if len(claims) != len(requirements) {
		return fmt.Errorf("%d claims for %d requirements", len(claims), len(requirements))
	}
	type spending struct {
		program  string // the last one that counts the unit; a program's requirements are adjacent
		programs int
	}
	held, spent := make([]bool, l.units()), make([]spending, l.units())
	counted := l.countedAmong(held)
	var shared credit.Amount
	for r := range requirements {
		requirement := &requirements[r]
		if l.hold(claims[r], held); !requirement.Need.Met(counted) {
			return fmt.Errorf("%s still needs %s", requirement.Title(), requirement.Need.Lack(counted))
		}
		for unit, holds := range held {
			if !holds || requirement.Overlap {
				continue
			}
			if spent[unit].programs > 0 && spent[unit].program == requirement.Program {
				return fmt.Errorf("%s counts twice in %s", l.unitName(unit), requirement.Program)
			}
			if spent[unit] = (spending{requirement.Program, spent[unit].programs + 1}); spent[unit].programs == 2 {
				shared += l.unitCredits(unit)
			}
		}
	}
	if most := l.Case.Request.MaxShared; most != nil && shared > *most {
		return fmt.Errorf("the programs share %s, over the limit of %s", shared.Words(), *most)
	}
	return nil
}
