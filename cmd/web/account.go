package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"termwise/internal/app"
	"termwise/internal/auth"
	"termwise/web"
)

type urlFlag struct {
	URL string `placeholder:"URL" help:"The address that people use, such as https://plan.college.example. Links begin with it."`
}

// origin is the flag's address or, without the flag, plain http to a host.
func (f urlFlag) origin(host string) (*url.URL, error) {
	if f.URL == "" {
		return &url.URL{Scheme: "http", Host: host}, nil
	}
	u, err := url.Parse(strings.ToLower(strings.TrimSuffix(f.URL, "/")))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || u.String() != u.Scheme+"://"+u.Host {
		return nil, fmt.Errorf("--url %q must be a scheme and a host with no path, as in https://plan.college.example", f.URL)
	}
	// Browsers leave the usual port out.
	u.Host = strings.TrimSuffix(u.Host, map[string]string{"https": ":443", "http": ":80"}[u.Scheme])
	return u, nil
}

type accountFlags struct {
	urlFlag
	GuestDays int  `default:"400" placeholder:"DAYS" help:"How long a guest's data is kept after their last visit (400)."`
	NoSignUp  bool `help:"Let only single sign-on and the admin's link make accounts."`
	OIDC      struct {
		Issuer       string `placeholder:"URL" help:"Offer single sign-on by this OpenID Connect provider."`
		ClientID     string `placeholder:"ID" help:"This server's id at the provider."`
		ClientSecret string `placeholder:"SECRET" help:"Its secret. Prefer the environment variable, which other users cannot read."`
		Name         string `default:"single sign-on" placeholder:"NAME" help:"What the sign-in page calls the provider."`
	} `embed:"" prefix:"oidc-"`
}

// apply sets up accounts and, on a server with no admin, makes the link that makes one.
func (f *accountFlags) apply(ctx context.Context, a *app.App, options *web.Options, listening net.Addr) (adminLink string, _ error) {
	origin, err := f.origin(reachable(listening))
	if err != nil {
		return "", err
	}
	if f.URL != "" {
		options.URL, options.Hosts = origin, append(options.Hosts, origin.Host)
	}
	if f.GuestDays < 1 || f.GuestDays > 100*365 {
		return "", errors.New("--guest-days must be from 1 to 36500")
	}
	accounts := app.AccountOptions{GuestDays: f.GuestDays, NoSignUp: f.NoSignUp, ProviderName: f.OIDC.Name}
	if o := f.OIDC; o.Issuer != "" || o.ClientID != "" {
		if o.Issuer == "" || o.ClientID == "" || f.URL == "" {
			return "", errors.New("single sign-on needs --oidc-issuer, --oidc-client-id and --url")
		}
		if accounts.Provider, err = auth.NewProvider(o.Issuer, o.ClientID, o.ClientSecret, origin.String()+web.SSOCallbackPath); err != nil {
			return "", err
		}
	}
	a.ServeAccounts(accounts, options.Log)
	if found, err := a.HasAdmin(ctx); found || err != nil {
		return "", err
	}
	token, err := a.NewAdminTicket(ctx, app.Operator())
	return origin.String() + web.AdminLinkPath + token, err
}

// reachable is a listener's address as a browser on the same machine can open it.
func reachable(listening net.Addr) string {
	if tcp, ok := listening.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprint("localhost:", tcp.Port)
	}
	return listening.String()
}

type accountCommand struct {
	Reset resetCommand `cmd:"" help:"Print a link that lets someone choose a new password."`
	Admin adminCommand `cmd:"" help:"Print a link that makes whoever opens it an admin."`
}

type linkFlags struct {
	dataFlags
	urlFlag
}

// print makes a link that works once.
func (f *linkFlags) print(ctx context.Context, term *terminal, path string, newTicket func(*app.App) (string, error)) error {
	origin, err := f.origin("127.0.0.1:8080")
	if err != nil {
		return err
	}
	return f.withExistingApp(ctx, func(a *app.App) error {
		token, err := newTicket(a)
		if err == nil {
			term.line("This link works once, within a day:")
			term.line(origin.String(), path, token)
		}
		return err
	})
}

type resetCommand struct {
	linkFlags
	Username string `arg:"" help:"The account's username."`
}

func (c *resetCommand) Run(ctx context.Context, term *terminal) error {
	return c.print(ctx, term, web.ResetLinkPath, func(a *app.App) (string, error) { return a.NewResetTicket(ctx, app.Operator(), c.Username) })
}

type adminCommand struct{ linkFlags }

func (c *adminCommand) Run(ctx context.Context, term *terminal) error {
	return c.print(ctx, term, web.AdminLinkPath, func(a *app.App) (string, error) { return a.NewAdminTicket(ctx, app.Operator()) })
}
