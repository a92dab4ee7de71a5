package credit_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/catalog/credit"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]credit.Amount{"0": 0, "3": 300, "7.5": 750, ".25": 25, "0.07": 7, "3.000": 300, "100000": credit.Max} {
		got, err := credit.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for text, cause := range map[string]string{
		"": "not a number", "three": "not a number", "NaN": "not a number", "1e2": "not a number", "0x10": "not a number", "1-4": "not a number",
		"-1": "below zero", "1.005": "two decimals", "100000.01": "limit of 100,000",
	} {
		_, err := credit.Parse(text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestAmountsReadBack(t *testing.T) {
	for amount := credit.Amount(0); amount <= credit.Max; amount += 1 + amount/1000 {
		got, err := credit.Parse(amount.String())
		require.NoError(t, err)
		require.Equal(t, amount, got)
	}
}

func TestText(t *testing.T) {
	assert.Equal(t, "1 credit", credit.One.Words())
	assert.Equal(t, "4.5 credits", credit.Amount(450).Words())
	assert.Equal(t, "3", credit.Exactly(300).String())
	assert.Equal(t, "0.5-4", credit.Range{Min: 50, Max: 400}.String())
}

func TestJSON(t *testing.T) {
	var amounts []credit.Amount
	require.NoError(t, json.Unmarshal([]byte(`[4.5, "3", null]`), &amounts))
	written, err := json.Marshal(amounts)
	require.NoError(t, err)
	assert.Equal(t, "[4.5,3,0]", string(written))
	assert.ErrorContains(t, json.Unmarshal([]byte(`[-2]`), &amounts), "below zero")
}

func FuzzParse(f *testing.F) {
	f.Add("7.25")
	f.Fuzz(func(t *testing.T, text string) {
		if amount, err := credit.Parse(text); err == nil {
			require.True(t, 0 <= amount && amount <= credit.Max)
			again, err := credit.Parse(amount.String())
			require.NoError(t, err)
			require.Equal(t, amount, again)
		}
	})
}

func TestJSONMayHaveAnExponent(t *testing.T) {
	var amount credit.Amount
	assert.NoError(t, amount.UnmarshalJSON([]byte("1.25E+01")))
	assert.Equal(t, credit.Amount(1250), amount)
}
