package rule_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog/credit"
	"termwise/internal/catalog/rule"
)

var canonical = []string{
	"",
	"CS 101",
	"A and (B or C)",
	"2 of (A, B or C, D and E)",
	"A (concurrent) or B (min C-) or C (min 55, concurrent)",
	"30 credits and 4.5 credits (concurrent)",
	"12 credits from (CS 3xx, MATH *, STAT 200, #writing, #`arts and letters`, CS 100..189)",
	"2 courses from (CS 4xx) except (CS 499)",
	"1 course except (CS *)",
	"at most 6 credits from (MATH *)",
	"`Signals and Systems` or `2 of us` or `Lab (advanced)`",
	`6.100A or "consent, or (maybe) not"`,
}

func TestCanonicalTextPrintsAsItWasRead(t *testing.T) {
	for _, text := range canonical {
		parsed, err := rule.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, text, parsed.String())
	}
}

func TestParseSimplifies(t *testing.T) {
	for text, want := range map[string]string{
		"((A))":               "A",
		"A and (B and C)":     "A and B and C",
		"1 of (A, B or C)":    "A or B or C",
		"2 of (A or B, C)":    "(A or B) and C",
		" CS \n 101\tor  `B`": "CS 101 or B",
		"1 credit":            "1 credits",
	} {
		parsed, err := rule.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, parsed.String())
	}
}

func TestErrorsNameTheCauseAndThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"A and B or C":       `"and" and "or" need brackets to mix, at character 9`,
		"(É or B":            `expected ")" but found the end, at character 8`,
		"A and":              "expected a course but found the end, at character 6",
		"A, B":               `unexpected ",", at character 2`,
		`A or "consent`:      "the quote is never closed, at character 6",
		"3 of (A, B)":        "asks for 3 of a list of 2",
		"1.5 courses":        `"1.5" is not a count`,
		"1.005 credits":      "more than two decimals",
		"6 credits (min C)":  "a minimum grade belongs to one course",
		"A (min)":            "expected a grade",
		"at most A":          "expected a number of credits or courses",
		"3 credits from ()":  "expected a course",
		"A (min C, whenever": `expected "concurrent"`,
	} {
		_, err := rule.Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("(", depth-1) + "A" + strings.Repeat(")", depth-1) }
	for text, past := range map[string]bool{
		nested(rule.MaxDepth): false, nested(rule.MaxDepth + 1): true,
		strings.Repeat("É", rule.MaxLength): false, strings.Repeat("A", rule.MaxLength+1): true,
	} {
		_, err := rule.Parse(text)
		if !past {
			require.NoError(t, err)
			continue
		}
		var syntax *rule.SyntaxError
		require.ErrorAs(t, err, &syntax)
		assert.True(t, syntax.Limit)
	}
}

func TestMapLeavesTheOriginalAlone(t *testing.T) {
	original, err := rule.Parse("2 of (A, B, C) and (B or D)")
	require.NoError(t, err)
	changed := original.Map(func(leaf rule.Rule) *rule.Rule {
		if leaf.Concurrent = true; leaf.Code == "B" {
			return nil
		}
		return &leaf
	})
	assert.Equal(t, "A (concurrent) and C (concurrent) and D (concurrent)", changed.String())
	assert.Equal(t, "2 of (A, B, C) and (B or D)", original.String())
	assert.Len(t, slices.Collect(original.Leaves()), 5)
}

func TestJSON(t *testing.T) {
	var rules []*rule.Rule
	require.NoError(t, json.Unmarshal([]byte(`["A or B", null]`), &rules))
	written, err := json.Marshal(rules)
	require.NoError(t, err)
	assert.JSONEq(t, `["A or B", null]`, string(written))
	assert.Error(t, json.Unmarshal([]byte(`["A or"]`), &rules))
}

func TestPatterns(t *testing.T) {
	tests := []struct{ pattern, fits, misses string }{
		{"cs-101", "CS101", "CS101L CS10"},
		{"CS 3xx", "CS301 CS301L", "CS30 CS3011 CS401 CSE301"},
		{"CS 3XX", "CS301", "CS401"},
		{"COMPxxxx", "COMP1511", "COMP151"},
		{"CS *", "CS1 CS101L", "CSE101"},
		{"CS*", "CS1 CSE101", "ECS1"},
		{"*1xxx", "ARTS1000 COMP1511", "ARTS2100"},
		{"CS 100..189", "CS100 CS189L", "CS99 CS190 CSE150"},
		{"CS 0..0", "CS0", "CS CS1"},
		{"Exam 1xx", "EXAM101", "E1AM101"},
		{"Latinx *", "LATINX1", "LATIN1"},
		{"6.1xx", "6.100A", "16.100"},
		{"`CS *`", "CS*", "CS1"},
	}
	for _, tt := range tests {
		for key := range strings.FieldsSeq(tt.fits) {
			assert.True(t, rule.NewPattern(tt.pattern).Matches(key, nil), "%s should take %s", tt.pattern, key)
		}
		for key := range strings.FieldsSeq(tt.misses) {
			assert.False(t, rule.NewPattern(tt.pattern).Matches(key, nil), "%s should not take %s", tt.pattern, key)
		}
	}
	pool := rule.Pool{From: []string{"#`arts and letters`", "CS 4xx"}, Except: []string{"CS 499"}}
	assert.True(t, pool.Matches("ART1", []string{"Arts and Letters"}))
	assert.True(t, pool.Matches("CS401", nil))
	assert.False(t, pool.Matches("CS499", nil))
}

func randomRule(random *rand.Rand, depth int) *rule.Rule {
	words := strings.Fields(`A CS 101 2 1.5 and or of at most min concurrent credits course from except ( ) , " é # *`)
	text := "X"
	for range random.IntN(4) {
		text = words[random.IntN(len(words))] + " " + text
	}
	if random.IntN(2) == 0 && text != "X" {
		text = strings.TrimSuffix(text, " X")
	}
	var leaf *rule.Rule
	switch kind := random.IntN(4 + 3*min(depth, 1)); kind {
	case 0:
		return rule.Condition(text)
	case 1:
		leaf = rule.Course(text)
		leaf.MinGrade = []string{"", "C-", "55"}[random.IntN(3)]
	case 2:
		leaf = &rule.Rule{Kind: rule.KindCredits, Credits: credit.Amount(random.IntN(5000)), Pool: rule.Pool{Except: []string{rule.QuoteCode(text)}}}
	case 3:
		leaf = &rule.Rule{Kind: rule.KindCourses, Count: random.IntN(4), AtMost: random.IntN(2) == 0, Pool: rule.Pool{From: []string{"CS 3xx", rule.QuoteCode(text)}}}
	default:
		parts := make([]*rule.Rule, 2+random.IntN(3))
		for i := range parts {
			parts[i] = randomRule(random, depth-1)
		}
		return rule.Of(1+random.IntN(len(parts)), parts...)
	}
	leaf.Concurrent = random.IntN(3) == 0
	return leaf
}

func TestAnyRuleReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		built := randomRule(random, 3)
		parsed, err := rule.Parse(built.String())
		require.NoError(t, err, built)
		require.Equal(t, built, parsed, built)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range canonical {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := rule.Parse(text)
		if err != nil || len(parsed.String()) > rule.MaxLength {
			return
		}
		again, err := rule.Parse(parsed.String())
		require.NoError(t, err, parsed)
		require.Equal(t, parsed, again)
		for leaf := range parsed.Leaves() {
			leaf.Pool.Matches("CS101L", nil)
		}
	})
}
