package app

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"os"

	"termwise/internal/sched"
	"termwise/internal/sheet"
)

const personalDataNote = `All that this Termwise server stores about you.

records/   every stored row, a file for each table and a JSON object on each line.
           Times are Unix seconds, and files are in hexadecimal.
           Passwords and tokens are stored only as hashes, which are left out.
catalogs/  the newest version of each of your catalogs, as CSV files that can be imported again.
`

// SendPersonalData makes a zip file of all that is stored about the user, and hands it to send once it is whole.
func (a *App) SendPersonalData(ctx context.Context, user *User, send func(zip io.Reader) error) error {
	if user.Owner != 0 {
		if wait := a.accounts.downloads.Take(fmt.Sprint(user.Owner), a.now()); wait > 0 {
			return tooMany("downloads of your data", wait)
		}
	}
	// It may be as large as a quota, so it waits on the disk, with no name that could outlast a crash.
	file, err := os.CreateTemp(a.dir, "download-")
	if err != nil {
		return err
	}
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name()) // Windows removes no open file
	}
	defer file.Close()
	_, err = runJob(ctx, a, user, "write personal data", func(ctx context.Context) (_ struct{}, err error) {
		sched.Block(ctx, func() { err = a.writePersonalData(ctx, user, file) })
		return struct{}{}, err
	})
	if err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return send(file)
}

func (a *App) writePersonalData(ctx context.Context, user *User, w io.Writer) error {
	used, err := a.Usage(ctx, user)
	if err != nil {
		return err
	}
	// One catalog or file of students is in memory at a time.
	room := a.admission.reading.shareFor(user)
	if err := room.take(int(min(used.Bytes, largestImport))); err != nil {
		return err
	}
	defer room.release()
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
		file, err := create("catalogs/" + info.ID + ".csv")
		if err != nil {
			return err
		}
		if err := sheet.WriteCatalogCSV(file, &contents); err != nil {
			return err
		}
		if len(contents.Programs) == 0 {
			continue
		}
		if file, err = create("catalogs/" + info.ID + "-programs.csv"); err != nil {
			return err
		}
		if err := sheet.WriteProgramsCSV(file, contents.Programs); err != nil {
			return err
		}
	}
	return nil
}
