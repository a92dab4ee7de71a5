-- +goose Up

-- A cohort is a file of students, kept as it was uploaded so that its forecasts can go on after a restart.
CREATE TABLE cohorts (
    id         TEXT PRIMARY KEY,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    version_id INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    name       TEXT NOT NULL,
    encoding   TEXT NOT NULL,
    start      TEXT NOT NULL,
    students   INTEGER NOT NULL,
    created_at INTEGER NOT NULL DEFAULT (unixepoch()),
    file       BLOB NOT NULL
) STRICT;
CREATE INDEX cohorts_by_owner ON cohorts (owner_id);
CREATE INDEX cohorts_by_version ON cohorts (version_id);

-- A cohort's first forecast has the cohort's id and no changes. The others are what-ifs. One with no report is unfinished.
CREATE TABLE forecasts (
    id        TEXT PRIMARY KEY,
    cohort_id TEXT NOT NULL REFERENCES cohorts ON DELETE CASCADE,
    changes   TEXT NOT NULL,
    summary   TEXT NOT NULL DEFAULT '',
    report    TEXT
) STRICT;
CREATE INDEX forecasts_by_cohort ON forecasts (cohort_id);
CREATE INDEX unfinished_forecasts ON forecasts (cohort_id) WHERE report IS NULL;

-- The rows of the file whose plans have a course, so that a what-if plans those students alone.
CREATE TABLE takers (
    cohort_id TEXT NOT NULL REFERENCES cohorts ON DELETE CASCADE,
    code      TEXT NOT NULL,
    file_rows TEXT NOT NULL,
    PRIMARY KEY (cohort_id, code)
) STRICT;
