package prose

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"termwise/internal/catalog/rule"
)

// passage is one text while it is being read.
type passage struct {
	*Reader
	text         string
	own, ownLead string // the code of its course, and how that subject is written
	description  bool
	degree       bool // it states a program's requirement
	onPage       bool // it is one line of a program's page

	atoms []atom
	flat  tokens

	read     int          // how many sentences have asked for something
	started  bool         // a description has come to its requisites
	named    []*rule.Rule // the leaves of earlier sentences, which later ones may add notes to
	together []*rule.Rule // the leaves that must share the term
	starred  []*rule.Rule // the leaves that point to a footnote
	before   []*rule.Rule
	beside   []*rule.Rule
	cited    []string
	tooDeep  bool
	reading  Reading
}

// passages keeps the lexer's buffers, which are most of what a reading allocates.
var passages = sync.Pool{New: func() any { return new(passage) }}

func (r *Reader) begin(code, text string) *passage {
	p, _ := passages.Get().(*passage)
	*p = passage{Reader: r, text: withoutMarkup(text), own: code, atoms: p.atoms, flat: p.flat, cited: p.cited[:0]}
	if row := r.find(code); row != nil {
		p.own = row.code
	}
	p.ownLead, _ = splitCode(p.own)
	return p
}

func (p *passage) release() { passages.Put(p) }

func (p *passage) source(ts tokens) string {
	if len(ts) == 0 {
		return ""
	}
	return p.text[ts[0].start:ts[len(ts)-1].end]
}

func (p *passage) excerpt(list []operand) string {
	return quote(p.text[list[0].start:list[len(list)-1].end])
}

// quote puts text in a doubt, shortened where it is long.
func quote(text string) string {
	const most = 120
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return "“" + strings.Join(strings.Fields(text), " ") + "”"
}

const maxDoubts = 8

const notUnderstood = "%s was not understood, so it is kept as a condition."

func (p *passage) doubt(format string, details ...any) {
	if len(p.reading.Doubts) >= maxDoubts {
		return
	}
	if doubt := fmt.Sprintf(format, details...); !slices.Contains(p.reading.Doubts, doubt) {
		p.reading.Doubts = append(p.reading.Doubts, doubt)
	}
}

// doubtIn doubts words that could hide a course. A description has many that do not matter.
func (p *passage) doubtIn(ts tokens, format string) {
	if ts.holds(course) {
		p.doubt(format, quote(p.source(ts)))
	}
}

func (p *passage) finish() (Reading, error) {
	if p.tooDeep {
		return Reading{}, pastLimit(strings.Repeat("(", rule.MaxDepth))
	}
	reading := p.reading
	reading.Prerequisites = tidy(p.withoutItself(p.withoutStrict(&reading, rule.All(p.before...))))
	reading.Doubts = p.reading.Doubts
	reading.Corequisites = tidy(p.withoutStrict(&reading, rule.All(p.beside...)).Map(func(leaf rule.Rule) *rule.Rule {
		leaf.Concurrent = false
		return &leaf
	}))
	if reading.Wording = p.text; p.description {
		if reading.Wording = strings.Join(p.cited, ". "); reading.Wording == "" {
			return Reading{}, nil
		}
		reading.Wording += "."
	}
	// Bare numbers and openers make a rule longer and deeper than its text, and it must still read back.
	if len(p.flat) > rule.MaxDepth || len(p.text) > rule.MaxLength/2 {
		if err := errors.Join(pastLimit(reading.Prerequisites.String()), pastLimit(reading.Corequisites.String())); err != nil {
			return Reading{}, err
		}
	}
	return reading, nil
}

// pastLimit is the error of a text that is too long or too deep to be a rule.
func pastLimit(text string) error {
	if len(text) <= rule.MaxLength && strings.Count(text, "(") < rule.MaxDepth {
		return nil
	}
	_, err := rule.Parse(text)
	if syntax, ok := errors.AsType[*rule.SyntaxError](err); ok && syntax.Limit {
		return err
	}
	return nil
}

// withoutStrict moves the courses that must share the term out of a rule, unless they have alternatives.
func (p *passage) withoutStrict(reading *Reading, asked *rule.Rule) *rule.Rule {
	if len(p.together) == 0 || asked == nil {
		return asked
	}
	parts := []*rule.Rule{asked}
	if asked.IsAll() {
		parts = slices.Clone(asked.Parts)
	}
	return rule.All(slices.DeleteFunc(parts, func(part *rule.Rule) bool {
		strict := part.Kind == rule.KindCourse && slices.Contains(p.together, part)
		if strict && !p.isOwn(part) && !slices.Contains(reading.StrictCorequisites, part.Code) {
			reading.StrictCorequisites = append(reading.StrictCorequisites, part.Code)
		}
		return strict
	})...)
}

// withoutItself takes a course's own code, which prose often repeats, out of its prerequisites.
// A text that says nothing else means it, and is left for the check of cycles.
func (p *passage) withoutItself(asked *rule.Rule) *rule.Rule {
	const bare = 4 // tokens in "Prerequisite: CS 101."
	if !anyLeaf(asked, p.isOwn) || len(p.flat) <= bare && asked.Kind == rule.KindCourse {
		return asked
	}
	p.doubt("The text names %s itself, which was not read as its own prerequisite.", p.own)
	return asked.Map(func(leaf rule.Rule) *rule.Rule {
		if p.isOwn(&leaf) {
			return nil
		}
		return &leaf
	})
}
