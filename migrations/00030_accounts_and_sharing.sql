-- +goose Up

-- Whatever belongs to a person hangs from owners by ON DELETE CASCADE. Downloading, deleting and
-- merging their data follow those keys. A column whose name ends in _hash is never downloaded.

ALTER TABLE owners ADD COLUMN seen_at INTEGER NOT NULL DEFAULT 0;
UPDATE owners SET seen_at = unixepoch();
CREATE INDEX owners_by_last_visit ON owners (seen_at);

-- The text that a version adds to its catalog, which counts against its owner's quota.
ALTER TABLE versions ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;

-- An owner with no account is a guest. An account has a password, or a subject at an issuer.
CREATE TABLE accounts (
    owner_id      INTEGER PRIMARY KEY REFERENCES owners ON DELETE CASCADE,
    username      TEXT NOT NULL,
    name          TEXT NOT NULL,
    role          TEXT NOT NULL CHECK (role IN ('student', 'staff', 'admin')),
    suspended     INTEGER NOT NULL DEFAULT 0,
    password_hash TEXT NOT NULL,
    issuer        TEXT NOT NULL,
    subject       TEXT NOT NULL,
    CHECK ((password_hash = '') != (subject = ''))
) STRICT;
CREATE UNIQUE INDEX accounts_by_username ON accounts (username) WHERE subject = '';
CREATE UNIQUE INDEX accounts_by_subject ON accounts (issuer, subject) WHERE subject != '';

CREATE TABLE api_tokens (
    id         TEXT PRIMARY KEY,
    token_hash BLOB NOT NULL UNIQUE,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    name       TEXT NOT NULL,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX api_tokens_by_owner ON api_tokens (owner_id);

-- A ticket is a link that works once. An account's resets its password; the server's own makes an admin.
CREATE TABLE tickets (
    owner_id   INTEGER PRIMARY KEY REFERENCES owners ON DELETE CASCADE,
    token_hash BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT;

-- A revoked share is kept for what was said under it.
CREATE TABLE shares (
    id         TEXT PRIMARY KEY,
    plan_id    TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
    label      TEXT NOT NULL,
    advise     INTEGER NOT NULL,
    grades     INTEGER NOT NULL,
    revoked    INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX shares_by_plan ON shares (plan_id);

-- An adviser's own copy of a shared plan, and the revision that it was taken from.
CREATE TABLE working_copies (
    plan_id  TEXT PRIMARY KEY REFERENCES plans ON DELETE CASCADE,
    share_id TEXT REFERENCES shares ON DELETE SET NULL,
    revision INTEGER NOT NULL
) STRICT;
CREATE INDEX working_copies_by_share ON working_copies (share_id);

-- A comment's suggestion is JSON, and null where it has none. Its signature is the name that a guest gave.
CREATE TABLE comments (
    id         TEXT PRIMARY KEY,
    share_id   TEXT NOT NULL REFERENCES shares ON DELETE CASCADE,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    signature  TEXT NOT NULL,
    body       TEXT NOT NULL,
    suggestion TEXT NOT NULL,
    answer     TEXT NOT NULL DEFAULT '' CHECK (answer IN ('', 'accepted', 'declined')),
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX comments_by_share ON comments (share_id);
CREATE INDEX comments_by_owner ON comments (owner_id);
