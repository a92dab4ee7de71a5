package app

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"

	"termwise/internal/sched"
	"termwise/internal/sheet"
	"termwise/internal/store"
)

var (
	errSignIn     = &Error{Unauthenticated, "Sign in to do that."}
	errNoPassword = &Error{Forbidden, "This account uses single sign-on, so its name and password are kept there."}
)

// HasPassword reports whether the user has an account that does not use single sign-on.
func (u *User) HasPassword() bool { return u.requirePassword() == nil }

func (u *User) requirePassword() error {
	switch {
	case u.IsGuest():
		return errSignIn
	case u.Subject != "":
		return errNoPassword
	}
	return nil
}

// RenameAccount changes the name that others see.
func (a *App) RenameAccount(ctx context.Context, user *User, name string) error {
	if err := user.requirePassword(); err != nil {
		return err
	}
	name, err := cleanName(name)
	if err != nil {
		return err
	}
	return a.store.RenameAccount(ctx, user.Owner, name)
}

// confirmPassword makes sure that it is the owner at the keyboard, and not someone who found them signed in.
func (a *App) confirmPassword(ctx context.Context, user *User, password string) error {
	_, err := a.checkPassword(ctx, user.Address, user.Username, password)
	if errors.Is(err, errWrongPassword) {
		return &Error{Invalid, "That is not your current password."}
	}
	return err
}

// ChangePassword sets a new password, and ends the account's other sessions and its tokens.
func (a *App) ChangePassword(ctx context.Context, user *User, current, password string) error {
	if err := user.requirePassword(); err != nil {
		return err
	}
	if err := a.confirmPassword(ctx, user, current); err != nil {
		return err
	}
	account, err := a.setPassword(ctx, user.Person, password, nil)
	if err != nil {
		return err
	}
	return a.enter(ctx, user, account)
}

func (a *App) setPassword(ctx context.Context, person store.Person, password string, ticket []byte) (account store.Credential, err error) {
	account.Owner = person.Owner
	if account.PasswordHash, err = a.hashPassword(ctx, password, person.Username); err != nil {
		return account, err
	}
	return account, ticketError(a.store.SetPassword(ctx, account, ticket))
}

// DeleteAccount removes the user and all their data, for good. An account with a password must give it.
func (a *App) DeleteAccount(ctx context.Context, user *User, password string) error {
	if user.HasPassword() {
		if err := a.confirmPassword(ctx, user, password); err != nil {
			return err
		}
	}
	if err := a.store.DeleteOwner(ctx, user.Owner); err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	*user = User{}
	return nil
}

const personalDataNote = `All that this Termwise server stores about you.

records/   every stored row, a file for each table and a JSON object on each line.
           Times are Unix seconds, and files are in hexadecimal.
           Passwords and tokens are stored only as hashes, which are left out.
catalogs/  the newest version of each of your catalogs, as a workbook that can be imported again.
`

// WritePersonalData writes a zip file of all that is stored about the user.
func (a *App) WritePersonalData(ctx context.Context, user *User, w io.Writer) error {
	if user.Owner != 0 {
		if wait := a.accounts.downloads.Take(fmt.Sprint(user.Owner), a.now()); wait > 0 {
			return tooMany("downloads of your data", wait)
		}
	}
	_, err := runJob(ctx, a, user, "write personal data", func(ctx context.Context) (_ struct{}, err error) {
		sched.Block(ctx, func() { err = a.writePersonalData(ctx, user, w) })
		return struct{}{}, err
	})
	return err
}

func (a *App) writePersonalData(ctx context.Context, user *User, w io.Writer) error {
	archive := zip.NewWriter(w)
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.now()})
	}
	note, err := create("README.txt")
	if err != nil {
		return err
	}
	if _, err := io.WriteString(note, personalDataNote); err != nil {
		return err
	}
	err = a.store.WritePersonalData(ctx, user.Owner, func(table string) (io.Writer, error) { return create("records/" + table + ".jsonl") })
	if err != nil {
		return err
	}
	if err := a.writeOwnCatalogs(ctx, user, create); err != nil {
		return err
	}
	return archive.Close()
}

func (a *App) writeOwnCatalogs(ctx context.Context, user *User, create func(name string) (io.Writer, error)) error {
	catalogs, err := a.Catalogs(ctx, user)
	if err != nil {
		return err
	}
	for _, info := range catalogs {
		if info.Owner != user.Owner {
			continue
		}
		contents, err := a.store.Contents(ctx, info.Version.ID)
		if err != nil {
			return err
		}
		file, err := create("catalogs/" + info.ID + ".xlsx")
		if err != nil {
			return err
		}
		if err := sheet.WriteWorkbook(file, &contents); err != nil {
			return err
		}
	}
	return nil
}
