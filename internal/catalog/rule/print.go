package rule

import (
	"strconv"
	"strings"
)

// String prints the canonical text, which is empty for a nil rule.
func (r *Rule) String() string {
	if r == nil {
		return ""
	}
	var out strings.Builder
	r.print(&out)
	return out.String()
}

func (r *Rule) print(out *strings.Builder) {
	switch r.Kind {
	case KindCourse:
		out.WriteString(QuoteCode(r.Code))
	case KindCondition:
		out.WriteString(`"` + r.Text + `"`)
	case KindGroup:
		r.printGroup(out)
	case KindCredits, KindCourses:
		r.printCount(out)
	}
	switch {
	case r.MinGrade != "" && r.Concurrent:
		out.WriteString(" (min " + r.MinGrade + ", concurrent)")
	case r.MinGrade != "":
		out.WriteString(" (min " + r.MinGrade + ")")
	case r.Concurrent:
		out.WriteString(" (concurrent)")
	}
}

func (r *Rule) printGroup(out *strings.Builder) {
	joiner, listed := ", ", false
	switch {
	case r.IsAll():
		joiner = " and "
	case r.IsAny():
		joiner = " or "
	default:
		listed = true
		out.WriteString(strconv.Itoa(r.Count) + " of (")
	}
	for i, part := range r.Parts {
		if i > 0 {
			out.WriteString(joiner)
		}
		if !listed && (part.IsAll() || part.IsAny()) {
			out.WriteByte('(')
			part.print(out)
			out.WriteByte(')')
		} else {
			part.print(out)
		}
	}
	if listed {
		out.WriteByte(')')
	}
}

func (r *Rule) printCount(out *strings.Builder) {
	if r.AtMost {
		out.WriteString("at most ")
	}
	if r.Kind == KindCredits {
		out.WriteString(r.Credits.String() + " credits")
	} else if r.Count == 1 {
		out.WriteString("1 course")
	} else {
		out.WriteString(strconv.Itoa(r.Count) + " courses")
	}
	if len(r.Pool.From) > 0 {
		out.WriteString(" from (" + strings.Join(r.Pool.From, ", ") + ")")
	}
	if len(r.Pool.Except) > 0 {
		out.WriteString(" except (" + strings.Join(r.Pool.Except, ", ") + ")")
	}
}

// QuoteCode puts a code in backticks where it would otherwise read as syntax.
func QuoteCode(code string) string {
	plain := !strings.ContainsAny(code, `(),"`) && code != "concurrent" && !strings.HasPrefix(code, "min ")
	for word := range strings.SplitSeq(code, " ") {
		plain = plain && !isJoiner(word) && !isCountWord(word) && word != "most"
	}
	if plain {
		return code
	}
	return "`" + code + "`"
}
