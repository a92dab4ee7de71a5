package catalog

// Severity says how much a [Finding] matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// FindingKind names what was found.
type FindingKind string

// The kinds of finding.
const (
	Cycle          FindingKind = "cycle"
	Unreachable    FindingKind = "unreachable"
	Duplicate      FindingKind = "duplicate"
	BadValue       FindingKind = "bad-value"
	UnknownCourse  FindingKind = "unknown-course"
	UnreadText     FindingKind = "unread-text"
	Redundant      FindingKind = "redundant"
	DefaultCredits FindingKind = "default-credits"
)

// Finding is something about a catalog that its owner should know.
type Finding struct {
	Severity Severity    `json:"severity"`
	Kind     FindingKind `json:"kind"`
	Courses  []string    `json:"courses"`
	Row      int         `json:"row"`
	Message  string      `json:"message"`
}

// NewFinding gives a finding the severity of its kind.
func NewFinding(kind FindingKind, row int, message string, courses ...string) Finding {
	severity := Error
	switch kind {
	case UnknownCourse, UnreadText:
		severity = Warning
	case Redundant, DefaultCredits:
		severity = Note
	}
	return Finding{Severity: severity, Kind: kind, Courses: append([]string{}, courses...), Row: row, Message: message}
}
