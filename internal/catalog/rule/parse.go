package rule

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"termwise/internal/catalog/credit"
)

// The limits on one rule.
const (
	MaxLength = 20_000
	MaxDepth  = 32
)

// SyntaxError says where a text stops being a rule.
type SyntaxError struct {
	Column int // in characters, from 1
	Cause  string
	Limit  bool // the text is past MaxLength or MaxDepth
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s, at character %d", e.Cause, e.Column) }

// Parse reads the canonical text. An empty text gives a nil rule. The error is a *[SyntaxError].
//
// Any run of words is taken as a code, so prose can parse too: callers that read other
// people's text must look at the codes.
func Parse(text string) (*Rule, error) {
	if len(text) > MaxLength && utf8.RuneCountInString(text) > MaxLength {
		return nil, &SyntaxError{Column: MaxLength + 1, Cause: "the rule is past the limit of 20,000 characters", Limit: true}
	}
	p := parser{text: text}
	p.advance()
	var whole *Rule
	if p.token != "" {
		whole = p.joined()
	}
	if p.token != "" {
		p.fail("unexpected " + p.found())
	}
	if p.err != nil {
		return nil, p.err
	}
	return whole, nil
}

// parser holds one token of lookahead. After an error the token stays empty, which unwinds every loop.
type parser struct {
	text       string
	token      string
	start, end int
	depth      int
	err        *SyntaxError
}

func (p *parser) fail(cause string) {
	if p.err == nil {
		p.err = &SyntaxError{Column: utf8.RuneCountInString(p.text[:p.start]) + 1, Cause: cause, Limit: p.depth > MaxDepth}
	}
	p.token, p.start, p.end = "", len(p.text), len(p.text)
}

func (p *parser) found() string {
	if p.token == "" {
		return "the end"
	}
	return strconv.Quote(p.token)
}

func (p *parser) advance() (taken string) {
	taken = p.token
	rest := strings.TrimLeftFunc(p.text[p.end:], unicode.IsSpace)
	p.start = len(p.text) - len(rest)
	length := strings.IndexFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("(),\"`", r) })
	switch {
	case length < 0:
		length = len(rest)
	case length == 0 && (rest[0] == '"' || rest[0] == '`'):
		length = strings.IndexByte(rest[1:], rest[0]) + 2
		if length == 1 {
			p.fail("the quote is never closed")
			return taken
		}
	case length == 0:
		length = 1
	}
	p.token, p.end = rest[:length], p.start+length
	return taken
}

func (p *parser) following() string {
	ahead := *p
	ahead.advance()
	return ahead.token
}

func (p *parser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail(fmt.Sprintf("expected %q but found %s", token, p.found()))
	}
}

func isJoiner(word string) bool { return word == "and" || word == "or" }

func isCountWord(word string) bool {
	return word == "of" || word == "credits" || word == "credit" || word == "courses" || word == "course"
}

func (p *parser) joined() *Rule {
	if p.depth++; p.depth > MaxDepth {
		p.fail("the rule is past the limit of 32 levels")
		return nil
	}
	defer func() { p.depth-- }()
	first := p.item()
	joiner := p.token
	if !isJoiner(joiner) {
		return first
	}
	parts := []*Rule{first}
	for p.accept(joiner) {
		parts = append(parts, p.item())
	}
	if isJoiner(p.token) {
		p.fail(`"and" and "or" need brackets to mix`)
	}
	if joiner == "and" {
		return All(parts...)
	}
	return Any(parts...)
}

func (p *parser) item() *Rule {
	switch {
	case p.accept("("):
		inner := p.joined()
		p.expect(")")
		return inner
	case strings.HasPrefix(p.token, `"`):
		return Condition(strings.Trim(p.advance(), `"`))
	case p.token == "at" && p.following() == "most":
		p.advance()
		p.advance()
		return p.counted(true)
	case p.token != "" && strings.Trim(p.token, "0123456789.") == "" && isCountWord(p.following()):
		if p.following() == "of" {
			return p.someOf()
		}
		return p.counted(false)
	}
	course := Course(p.code())
	p.notes(course)
	return course
}

func (p *parser) count() int {
	count, err := strconv.Atoi(p.token)
	if err != nil || count < 0 || count > 200_000 {
		p.fail(p.found() + " is not a count")
	}
	p.advance()
	return count
}

func (p *parser) someOf() *Rule {
	count := p.count()
	p.expect("of")
	parts := list(p, p.joined)
	if count < 1 || count > len(parts) {
		p.fail(fmt.Sprintf("the rule asks for %d of a list of %d", count, len(parts)))
	}
	return Of(count, parts...)
}

func (p *parser) counted(atMost bool) *Rule {
	leaf := &Rule{AtMost: atMost}
	switch p.following() {
	case "credits", "credit":
		amount, err := credit.Parse(p.token)
		if err != nil {
			p.fail(err.Error())
		}
		p.advance()
		leaf.Kind, leaf.Credits = KindCredits, amount
	case "courses", "course":
		leaf.Kind, leaf.Count = KindCourses, p.count()
	default:
		p.fail("expected a number of credits or courses")
	}
	p.advance()
	if p.accept("from") {
		leaf.Pool.From = list(p, p.pattern)
	}
	if p.accept("except") {
		leaf.Pool.Except = list(p, p.pattern)
	}
	if p.notes(leaf); leaf.MinGrade != "" {
		p.fail("a minimum grade belongs to one course")
	}
	return leaf
}

func list[T *Rule | string](p *parser, read func() T) []T {
	p.expect("(")
	found := []T{read()}
	for p.accept(",") {
		found = append(found, read())
	}
	p.expect(")")
	return found
}

// pattern reads an entry of a pool. A tag with syntax in its name is written #`arts and letters`.
func (p *parser) pattern() string {
	if p.token == "#" && strings.HasPrefix(p.following(), "`") {
		return p.advance() + p.code()
	}
	return p.code()
}

// code reads words up to the next piece of syntax, or one token in backticks, which it keeps.
func (p *parser) code() string {
	start, end := p.start, p.start
	if strings.HasPrefix(p.token, "`") {
		end = p.end
		p.advance()
	} else {
		for p.token != "" && !isJoiner(p.token) && !strings.ContainsAny(p.token[:1], "(),\"`") {
			end = p.end
			p.advance()
		}
	}
	code := oneLine(p.text[start:end])
	if Key(code) == "" {
		p.fail("expected a course but found " + p.found())
	}
	return code
}

// notes reads "(concurrent)", "(min C)" or "(min C, concurrent)".
func (p *parser) notes(leaf *Rule) {
	if p.token != "(" || p.following() != "min" && p.following() != "concurrent" {
		return
	}
	p.advance()
	if p.accept("min") {
		if p.token == "" || strings.ContainsAny(p.token[:1], "(),\"`") {
			p.fail("expected a grade but found " + p.found())
		}
		leaf.MinGrade = p.advance()
		if !p.accept(",") {
			p.expect(")")
			return
		}
	}
	p.expect("concurrent")
	p.expect(")")
	leaf.Concurrent = true
}
