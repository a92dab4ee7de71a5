package main

import (
	"context"
	"errors"
	"runtime"
	"time"

	"termwise/internal/batch"
	"termwise/internal/cohort"
)

// credentialFlags have the names and the variables of the nats command's.
type credentialFlags struct {
	User     string `env:"NATS_USER" placeholder:"NAME" help:"A user name."`
	Password string `env:"NATS_PASSWORD" placeholder:"TEXT" help:"The user's password."`
	Token    string `env:"NATS_TOKEN" placeholder:"TEXT" help:"A token."`
	Creds    string `env:"NATS_CREDS" placeholder:"FILE" help:"A credentials file."`
	NKey     string `name:"nkey" env:"NATS_NKEY" placeholder:"FILE" help:"An NKey seed."`
	TLSCert  string `name:"tlscert" env:"NATS_CERT" placeholder:"FILE" help:"A client certificate."`
	TLSKey   string `name:"tlskey" env:"NATS_KEY" placeholder:"FILE" help:"The certificate's key."`
	TLSCA    string `name:"tlsca" env:"NATS_CA" placeholder:"FILE" help:"The authorities to trust."`
	TLSFirst bool   `name:"tlsfirst" env:"NATS_TLSFIRST" help:"Start TLS before the server's greeting."`
}

func (f credentialFlags) queueAt(url string, term *terminal) batch.Options {
	return batch.Options{URL: url, Credentials: batch.Credentials(f), Notice: term.interrupt}
}

type workerCommand struct {
	NATS    string          `name:"nats" required:"" placeholder:"URL" help:"The NATS server, or several of a cluster with commas between."`
	Threads uint16          `placeholder:"N" help:"How many tasks to run at once (one for each core)."`
	SignIn  credentialFlags `embed:"" group:"Signing in to NATS"`
}

func (c *workerCommand) Help() string {
	return `It needs no files: catalogs and students come through the queue. Workers may join and leave at any time.

Example:

  termwise worker --nats nats://queue.example.edu:4222 --creds termwise.creds`
}

func (c *workerCommand) Validate() error {
	if c.NATS == "" {
		return errors.New("name the server, as in --nats nats://127.0.0.1:4222")
	}
	return nil
}

func (c *workerCommand) Run(ctx context.Context, term *terminal) error {
	options := c.SignIn.queueAt(c.NATS, term)
	queue, err := batch.Open(ctx, options)
	if errors.Is(err, batch.ErrUnreachable) {
		options.Notice("No NATS server answers at that address yet. Waiting for one; Ctrl+C stops.")
	}
	for errors.Is(err, batch.ErrUnreachable) {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second / 2):
			queue, err = batch.Open(ctx, options)
		}
	}
	if err != nil {
		return err
	}
	threads := int(c.Threads)
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	term.line("Working on ", counted(threads, "thread"), ". Ctrl+C hands back what is unfinished.")
	if err = term.flush(); err == nil {
		err = batch.Worker{Handlers: cohort.Handlers(), Threads: threads}.Serve(ctx, queue)
	}
	return errors.Join(err, queue.Close())
}
