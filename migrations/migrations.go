// Package migrations holds the database schema as numbered SQL files, applied in order.
// A file that has been released is never changed: add another.
package migrations

import "embed"

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
