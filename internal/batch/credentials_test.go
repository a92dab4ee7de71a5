package batch_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"termwise/internal/batch"
	"termwise/internal/batch/batchtest"
)

func written(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestCredentials(t *testing.T) {
	t.Parallel()
	keys, err := nkeys.CreateUser()
	require.NoError(t, err)
	public, _ := keys.PublicKey()
	seed, _ := keys.Seed()

	// The standard library has a certificate for 127.0.0.1.
	web := httptest.NewTLSServer(nil)
	web.Close()
	certificate := web.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	require.NoError(t, err)
	certFile := written(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}))
	keyFile := written(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	withTLS := func(clients tls.ClientAuthType) func(*server.Options) {
		return func(o *server.Options) {
			o.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}, ClientAuth: clients}
		}
	}

	for name, tt := range map[string]struct {
		server       func(*server.Options)
		right, wrong batch.Credentials
	}{
		"password": {
			func(o *server.Options) { o.Username, o.Password = "registrar", "sesame" },
			batch.Credentials{User: "registrar", Password: "sesame"}, batch.Credentials{User: "registrar", Password: "barley"},
		},
		"token":     {func(o *server.Options) { o.Authorization = "sesame" }, batch.Credentials{Token: "sesame"}, batch.Credentials{Token: "barley"}},
		"nkey":      {func(o *server.Options) { o.Nkeys = []*server.NkeyUser{{Nkey: public}} }, batch.Credentials{NKey: written(t, seed)}, batch.Credentials{}},
		"authority": {withTLS(tls.NoClientCert), batch.Credentials{TLSCA: certFile}, batch.Credentials{}},
		"client certificate": {
			withTLS(tls.RequireAnyClientCert),
			batch.Credentials{TLSCA: certFile, TLSCert: certFile, TLSKey: keyFile}, batch.Credentials{TLSCA: certFile},
		},
	} {
		t.Run(name, func(t *testing.T) {
			newProbe(t, nil)
			url := batchtest.NewServer(t, tt.server).URL()
			_, err := batch.Open(t.Context(), batch.Options{URL: url, Credentials: tt.wrong})
			assert.ErrorContains(t, err, "connect to NATS")
			q := open(t, batch.Options{URL: url, Credentials: tt.right})
			serve(t, q)
			mustSquare(t, q, upTo(3), nil)
		})
	}
}

func TestErrorsNameTheCauseAndNoPassword(t *testing.T) {
	t.Parallel()
	plain := batchtest.NewServer(t, func(o *server.Options) { o.JetStream = false })
	url := strings.Replace(plain.URL(), "//", "//registrar:sesame@", 1)
	refusal := func(url string) string {
		_, err := batch.Open(t.Context(), batch.Options{URL: url})
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "sesame")
		return err.Error()
	}
	assert.Contains(t, refusal(url), "--jetstream")
	assert.Contains(t, refusal(url+"x"), "not a URL")
	plain.Stop()
	assert.Contains(t, refusal(url), "no NATS server answers")
}

func TestAUserWhoMayNotUseTheQueueIsToldSo(t *testing.T) {
	t.Parallel()
	url := batchtest.NewServer(t, func(o *server.Options) {
		o.Users = []*server.User{{Username: "guest", Password: "sesame", Permissions: &server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"termwise.>"}}}}}
	}).URL()
	_, err := squares(t.Context(), t, open(t, batch.Options{URL: url, Lease: shortLease, Credentials: batch.Credentials{User: "guest", Password: "sesame"}}), "run", upTo(1), nil)
	assert.ErrorContains(t, err, "Permissions Violation")
}

func TestAnAccountsLimitIsNamedWhileARunWaits(t *testing.T) {
	t.Parallel()
	url := batchtest.NewServer(t, func(o *server.Options) { o.JetStreamMaxStore, o.JetStreamMaxMemory = 1<<10, 1<<10 }).URL()
	ctx, giveUp := context.WithCancelCause(t.Context())
	q := open(t, batch.Options{URL: url, Lease: shortLease, Notice: func(notice string) {
		if strings.Contains(notice, "Trying again") {
			giveUp(errors.New(notice))
		}
	}})
	_, err := squares(ctx, t, q, "run", upTo(1), nil)
	require.Error(t, err)
	assert.ErrorContains(t, context.Cause(ctx), "resources")
}
