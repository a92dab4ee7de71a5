// Package credit holds credit amounts as whole hundredths, so that sums are exact.
package credit

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Amount is a number of credits, in hundredths.
type Amount int64

const (
	// One is a single credit.
	One Amount = 100
	// Max is the most that a course or a cap may have.
	Max = 100_000 * One
)

// Parse reads a number with up to two decimals, from 0 to [Max].
func Parse(text string) (Amount, error) {
	number, err := strconv.ParseFloat(text, 64)
	hundredths := math.Round(number * float64(One))
	switch {
	case err != nil || strings.Trim(text, "0123456789.-") != "":
		return 0, fmt.Errorf("%q is not a number of credits", text)
	case number < 0:
		return 0, fmt.Errorf("%s credits is below zero", text)
	case hundredths > float64(Max):
		return 0, fmt.Errorf("%s credits is past the limit of 100,000", text)
	case math.Abs(number*float64(One)-hundredths) > 1e-6:
		return 0, fmt.Errorf("%s credits has more than two decimals", text)
	}
	return Amount(hundredths), nil
}

// Float is the amount in credits.
func (a Amount) Float() float64 { return float64(a) / float64(One) }

// String prints the amount with no more decimals than it needs.
func (a Amount) String() string { return strconv.FormatFloat(a.Float(), 'f', -1, 64) }

// Words prints the amount with its unit: "1 credit", "4.5 credits".
func (a Amount) Words() string {
	if a == One {
		return "1 credit"
	}
	return a.String() + " credits"
}

// MarshalJSON writes a plain number.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON reads a number, also in quotes.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	if number, err := strconv.ParseFloat(string(data), 64); err == nil { // JSON allows an exponent
		data = strconv.AppendFloat(nil, number, 'f', -1, 64)
	}
	if string(data) != "null" {
		*a, err = Parse(strings.Trim(string(data), `"`))
	}
	return err
}

// Range is what a course may be worth. Min equals Max unless the student chooses.
type Range struct{ Min, Max Amount }

// Exactly is the range of a course with fixed credits.
func Exactly(a Amount) Range { return Range{a, a} }

// Variable reports whether the student chooses the credits.
func (r Range) Variable() bool { return r.Min != r.Max }

// String prints "3" or "1-4".
func (r Range) String() string {
	if r.Variable() {
		return r.Min.String() + "-" + r.Max.String()
	}
	return r.Min.String()
}
