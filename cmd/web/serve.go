package main

import (
	"context"
	"fmt"
	"net"

	"termwise/internal/app"
	"termwise/internal/batch"
	"termwise/web"
)

type serveCommand struct {
	dataFlags
	Operation operationFlags  `embed:"" group:"Operation"`
	Accounts  accountFlags    `embed:"" group:"Accounts"`
	NATS      string          `name:"nats" group:"Forecasts" placeholder:"URL" help:"Share forecasts with the workers of this NATS server."`
	SignIn    credentialFlags `embed:"" prefix:"nats-" group:"Forecasts"`
	Addr      string          `default:"127.0.0.1:8080" help:"Where to listen. Port 0 picks a free one."`
	Host      []string        `placeholder:"NAME" help:"Host names to answer to, besides localhost and IP addresses."`
}

func (c *serveCommand) Run(ctx context.Context, term *terminal) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr, as in --addr 127.0.0.1:8081", err)
	}
	defer listener.Close()
	return c.withApp(ctx, func(a *app.App) error {
		if err := a.InstallDemo(ctx); err != nil {
			return err
		}
		a.WarmUp()
		options := web.Options{Hosts: c.Host}
		if err := c.Operation.apply(ctx, &options, term.errs); err != nil {
			return err
		}
		adminLink, err := c.Accounts.apply(ctx, a, &options, listener.Addr())
		if err != nil {
			return err
		}
		if err := a.ServeForecasts(ctx, c.NATS, batch.Credentials(c.SignIn), options.Log); err != nil {
			return err
		}
		term.line("Termwise is at http://", listener.Addr().String(), ", with its data in ", c.Data, ". Ctrl+C stops it.")
		if adminLink != "" {
			term.line("To run it for other people, become its admin within a day: ", adminLink)
		}
		if err := term.flush(); err != nil {
			return err
		}
		return web.Serve(ctx, listener, a, options)
	})
}
