-- +goose Up
-- The revision of the plan that a step, or its undoing, made.
ALTER TABLE plan_steps ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
