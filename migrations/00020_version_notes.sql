-- +goose Up

-- What made a version, in a few words. It is empty for an import.
ALTER TABLE versions ADD COLUMN note TEXT NOT NULL DEFAULT '';
