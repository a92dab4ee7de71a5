package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// whileServing runs a server, and hands over the last word of each line of its greeting.
func whileServing(t *testing.T, data string, use func(lastWords []string)) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	greeting, stdout := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exit <- run(ctx, []string{"--addr", "127.0.0.1:0", "--data", data}, stdout, t.Output())
	}()
	reader := bufio.NewReader(greeting)
	var words []string
	for len(words) == 0 || reader.Buffered() > 0 {
		line, err := reader.ReadString('\n')
		require.NoError(t, err)
		words = append(words, lastWord(line))
	}
	use(words)
	stop()
	assert.Equal(t, exitDone, <-exit)
}

func lastWord(text string) string {
	words := strings.Fields(text)
	return words[len(words)-1]
}

func postPassword(t *testing.T, link string) int {
	form := url.Values{"username": {"head"}, "password": {"maple kettle orbit"}}.Encode()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, link, strings.NewReader(form))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func TestTheFirstAdminAndALostPassword(t *testing.T) {
	data := t.TempDir()
	whileServing(t, data, func(words []string) {
		require.Len(t, words, 2)
		assert.Equal(t, http.StatusSeeOther, postPassword(t, words[1]))
		assert.Equal(t, http.StatusNotFound, postPassword(t, words[1]))

		origin, _, _ := strings.Cut(words[1], "/setup/")
		assert.Equal(t, http.StatusOK, postPassword(t, lastWord(termwise(t, "account", "reset", "Head", "--data", data, "--url", origin).stdout)))
		assert.Contains(t, termwise(t, "account", "admin", "--data", data, "--url", "https://Plan.example:443/").stdout, "https://plan.example/setup/")
	})
	whileServing(t, data, func(words []string) { assert.Len(t, words, 1, "no link once there is an admin") })

	for says, args := range map[string][]string{
		`username "nobody"`:  {"account", "reset", "nobody"},
		"with no path":       {"account", "admin", "--url", "https://college.example/plan"},
		"--oidc-client-id":   {"--addr", "127.0.0.1:0", "--oidc-issuer", "https://login.example"},
		"--guest-days must ": {"--addr", "127.0.0.1:0", "--guest-days", "0"},
	} {
		got := termwise(t, append(args, "--data", data)...)
		assert.Equal(t, exitBadInput, got.exit)
		assert.Contains(t, got.stderr, says)
	}
}
