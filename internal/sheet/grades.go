package sheet

import (
	"slices"
	"strings"

	"termwise/internal/catalog"
)

// Outcome is how an attempt at a course ended. Its value is fit to show.
type Outcome string

// The outcomes.
const (
	Passed      Outcome = "passed"
	Transferred Outcome = "transfer or exam credit"
	InProgress  Outcome = "in progress"
	Failed      Outcome = "failed"
	Withdrawn   Outcome = "withdrawn"
	Unfinished  Outcome = "incomplete or audited"
	// Repeated is a pass of a course that was passed again later, and earns no credit of its own.
	Repeated Outcome = "repeated later"
	// Unclear is a row whose grade was not understood. It is not counted.
	Unclear Outcome = "unclear"
)

// Counts reports whether the attempt earns credit, or is expected to.
func (o Outcome) Counts() bool { return o == Passed || o == Transferred || o == InProgress }

// gradeWords are what transcripts write besides the catalog's own scale.
var gradeWords = wordsFor(map[Outcome]string{
	Passed:      "PASS PASSED PS PA SAT SY HD DN DI DISTINCTION MERIT CREDIT COMPLETE COMPLETED DONE TAKEN EARNED",
	Transferred: "T TR TP TS TC TRANSFER TRANSFERRED AP IB CLEP EX EXAM TE CE",
	InProgress:  "IP CIP INPROGRESS CURRENT ENROLLED ENROLED REGISTERED",
	Failed:      "FAIL FAILED FL FN FA FX AF UF XF WF NS NCR NOCREDIT NOPASS",
	Withdrawn:   "W WD WP WU WN WX WDR WTH AW NF WITHDRAWN WITHDREW WITHDRAW WITHDRAWAL DROP DROPPED DR",
	Unfinished:  "I INC INCOMPLETE AU AUD AUDIT AUDITED",
})

// readGrade gives a transcript's grade its outcome, and a grade of the catalog's scale that means the same.
func readGrade(text string, scale catalog.Grades) (string, Outcome) {
	if saysNothing(text) {
		return "", Passed
	}
	grade := catalog.PlainGrade(strings.Trim(folded(text), "*#^()[]. "))
	outcome := gradeWords[grade]
	if passes, known := scale.Passes(grade); known {
		switch {
		case passes && outcome != Transferred:
			outcome = Passed
		case !passes && (outcome == "" || outcome.Counts()):
			outcome = Failed
		}
		return grade, outcome
	}
	if letter, ok := strings.CutPrefix(grade, "T"); ok && slices.Contains(scale.Ranked, letter) { // "TB+" is a transferred B+
		return letter, Transferred
	}
	if outcome == "" {
		return text, Unclear
	}
	return gradeFor(outcome, scale), outcome
}

// gradeFor is the grade that stands for an outcome. No grade passes on every scale, and zero fails on each.
func gradeFor(outcome Outcome, scale catalog.Grades) string {
	usual := map[Outcome]string{Passed: "P", Transferred: "TR", Failed: "F", Withdrawn: "W", Unfinished: "I"}[outcome]
	if passes, known := scale.Passes(usual); known && passes == outcome.Counts() {
		return usual
	}
	if outcome.Counts() {
		return ""
	}
	return "0"
}
