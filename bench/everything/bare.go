package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/a-h/templ"
	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"
	_ "github.com/mattn/go-sqlite3"

	"termwise/internal/app"
	"termwise/internal/sheet"
)

// bareCommand makes this program the server that termwise is compared with.
const bareCommand = "bare-server"

type card struct {
	code, title, needs string
	credits            int
}

// serveBare answers /N with N course cards, by one prepared query and one template. It has no session or guard.
func serveBare(ctx context.Context, catalogFile string) error {
	db, err := sql.Open("sqlite3", filepath.Join(filepath.Dir(catalogFile), "bare.db?_journal_mode=WAL&_synchronous=off"))
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxIdleConns(connections)
	if err := storeCards(ctx, db, catalogFile); err != nil {
		return err
	}
	query, err := db.PrepareContext(ctx, "SELECT code, title, needs, credits FROM cards LIMIT ?")
	if err != nil {
		return err
	}
	defer query.Close()
	e := echo.New()
	e.GET("/:cards", func(c echo.Context) error {
		cards, err := readCards(query, c.Param("cards"))
		if err != nil {
			return err
		}
		html := templ.GetBuffer()
		defer templ.ReleaseBuffer(html)
		if err := barePage(cards).Render(c.Request().Context(), html); err != nil {
			return err
		}
		return c.HTMLBlob(http.StatusOK, html.Bytes())
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Println("listening on", listener.Addr())
	server := &http.Server{Handler: gzhttp.GzipHandler(e), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func storeCards(ctx context.Context, db *sql.DB, catalogFile string) error {
	const most = 2000
	contents, err := app.ReadCatalogFiles(ctx, catalogFile, "", sheet.Options{})
	if err == nil {
		_, err = db.ExecContext(ctx, "CREATE TABLE cards (code TEXT, title TEXT, needs TEXT, credits INTEGER)")
	}
	for i := 0; i < most && err == nil; i++ {
		course := contents.Courses[i%len(contents.Courses)]
		_, err = db.ExecContext(ctx, "INSERT INTO cards VALUES (?, ?, ?, 3)", course.Code, course.Title, course.Prerequisites.String())
	}
	return err
}

func readCards(query *sql.Stmt, count string) (cards []card, _ error) {
	rows, err := query.Query(count)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var c card
		if err := rows.Scan(&c.code, &c.title, &c.needs, &c.credits); err != nil {
			return nil, err
		}
		cards = append(cards, c)
	}
	return cards, rows.Err()
}
