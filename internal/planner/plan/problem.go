package plan

// ProblemKind names what is wrong with a plan.
type ProblemKind string

// The kinds of problem.
const (
	UnknownCourse ProblemKind = "unknown-course" // the catalog lacks it
	Repeated      ProblemKind = "repeated"       // planned more often than it counts, or already completed
	Barred        ProblemKind = "barred"         // waived, avoided or broken
	Requisite     ProblemKind = "requisite"
	Excluded      ProblemKind = "antirequisite"
	TooLate       ProblemKind = "not-after"
	NotOffered    ProblemKind = "not-offered"
	TermOff       ProblemKind = "term-off"
	OffPin        ProblemKind = "pin"
	Overload      ProblemKind = "overload"
	Underload     ProblemKind = "underload"
	TooLong       ProblemKind = "too-long"
	UnmetGoal     ProblemKind = "goal"
	Unmet         ProblemKind = "requirement"
)

// Problem is one thing wrong with a plan.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	// Term is the name of the term, or empty where the problem is with the whole plan.
	Term    string   `json:"term"`
	Courses []string `json:"courses"`
	Message string   `json:"message"`

	// TermIndex is the index of Term, or -1.
	TermIndex int `json:"-"`
	// Taking is the index of the entry that has the problem, or -1.
	Taking int `json:"-"`
	// Other is the index of the entry that it clashes with, of the pin or of the requirement, or -1.
	Other int `json:"-"`
	// Need is what is unmet, for a requisite, the goal or a requirement.
	Need *Need `json:"-"`
}

func (l *Layout) problem(kind ProblemKind, term int, message string, courses ...string) Problem {
	p := Problem{Kind: kind, Courses: append([]string{}, courses...), Message: message, TermIndex: term, Taking: -1, Other: -1}
	if term >= 0 {
		p.Term = l.Case.TermName(term)
	}
	return p
}

// problemWith makes a problem whose sentence starts with the name of a taking.
func (l *Layout) problemWith(taking int, kind ProblemKind, predicate string, others ...string) Problem {
	t := &l.Takings[taking]
	p := l.problem(kind, t.Term, t.Name()+" "+predicate+".", append([]string{t.Name()}, others...)...)
	p.Taking = taking
	return p
}
