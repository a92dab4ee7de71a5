-- +goose Up

-- A draft whose written_at is 0 is discarded, and is being removed a little at a time.
-- Deleting a catalog discards its versions, so a plan that comes just too late must not hold on to one.

-- +goose StatementBegin
CREATE TRIGGER plans_need_a_published_version BEFORE INSERT ON plans
WHEN (SELECT number FROM versions WHERE id = NEW.version_id) IS NULL
BEGIN
    SELECT RAISE(ABORT, 'the catalog was deleted');
END;
-- +goose StatementEnd
