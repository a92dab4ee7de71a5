-- +goose Up

-- Times are Unix seconds and credits are hundredths.

CREATE TABLE owners (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- The first owner is the server itself. It has no session.
INSERT INTO owners (id) VALUES (1);

CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_owner ON sessions (owner_id);

CREATE TABLE catalogs (
    id       TEXT PRIMARY KEY,
    owner_id INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    name     TEXT NOT NULL,
    public   INTEGER NOT NULL
) STRICT;
CREATE INDEX catalogs_by_owner ON catalogs (owner_id);
CREATE INDEX public_catalogs ON catalogs (name) WHERE public;

-- A version with no number is a draft, which nobody can see.
CREATE TABLE versions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    catalog_id  TEXT NOT NULL REFERENCES catalogs ON DELETE CASCADE,
    number      INTEGER,
    courses     INTEGER NOT NULL,
    settings    TEXT NOT NULL,
    findings    TEXT NOT NULL,
    reading     TEXT NOT NULL,
    written_at  INTEGER NOT NULL DEFAULT (unixepoch()),
    UNIQUE (catalog_id, number)
) STRICT;

-- A course row never changes. Later versions of its catalog share it for as long as its digest is the same.
CREATE TABLE courses (
    id            INTEGER PRIMARY KEY,
    added_in      INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    digest        BLOB NOT NULL,
    code          TEXT NOT NULL,
    title         TEXT NOT NULL,
    description   TEXT NOT NULL,
    min_credits   INTEGER NOT NULL,
    max_credits   INTEGER NOT NULL,
    prerequisites TEXT NOT NULL,
    corequisites  TEXT NOT NULL,
    wording       TEXT NOT NULL,
    details       TEXT NOT NULL
) STRICT;
CREATE INDEX courses_by_version ON courses (added_in);

-- Each course that a rule names, by its key: upper case, with no spaces, "_" or "-".
CREATE TABLE prerequisites (
    course_id INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    needs_key TEXT NOT NULL,
    timing    TEXT NOT NULL CHECK (timing = 'before' OR timing = 'by then' OR timing = 'same term'),
    PRIMARY KEY (course_id, needs_key, timing)
) STRICT, WITHOUT ROWID;

-- A version lists its courses as runs of consecutive ids on consecutive rows of the file,
-- so that a small change to a large catalog costs a few rows. first_row is 0 where there is no file.
CREATE TABLE course_runs (
    version_id   INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    first_course INTEGER NOT NULL,
    last_course  INTEGER NOT NULL,
    first_row    INTEGER NOT NULL,
    PRIMARY KEY (version_id, position)
) STRICT, WITHOUT ROWID;

CREATE VIEW version_courses AS
SELECT r.version_id, r.position AS run, iif(r.first_row = 0, 0, r.first_row + c.id - r.first_course) AS file_row, c.*
FROM course_runs r CROSS JOIN courses c ON c.id BETWEEN r.first_course AND r.last_course;

CREATE TABLE programs (
    version_id   INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    name         TEXT NOT NULL,
    requirements TEXT NOT NULL,
    PRIMARY KEY (version_id, position)
) STRICT;

-- A plan keeps its version alive: a catalog cannot be deleted from under it.
CREATE TABLE plans (
    id         TEXT PRIMARY KEY,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    version_id INTEGER NOT NULL REFERENCES versions,
    name       TEXT NOT NULL,
    revision   INTEGER NOT NULL DEFAULT 1,
    document   TEXT NOT NULL,
    written_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX plans_by_owner ON plans (owner_id, written_at);
CREATE INDEX plans_by_version ON plans (version_id);
