-- +goose Up

-- A plan's two stacks of whole earlier states: those that Undo restores, and those that Redo does.
CREATE TABLE plan_steps (
    id         INTEGER PRIMARY KEY,
    plan_id    TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
    stack      TEXT NOT NULL CHECK (stack IN ('undo', 'redo')),
    label      TEXT NOT NULL,
    version_id INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    document   TEXT NOT NULL
) STRICT;
CREATE INDEX plan_steps_by_plan ON plan_steps (plan_id, stack);
CREATE INDEX plan_steps_by_version ON plan_steps (version_id);
