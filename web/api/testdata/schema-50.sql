BEGIN;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
CREATE TABLE owners (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
, seen_at INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT, WITHOUT ROWID;
CREATE TABLE catalogs (
    id       TEXT PRIMARY KEY,
    owner_id INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    name     TEXT NOT NULL,
    public   INTEGER NOT NULL
) STRICT;
CREATE TABLE versions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    catalog_id  TEXT NOT NULL REFERENCES catalogs ON DELETE CASCADE,
    number      INTEGER,
    courses     INTEGER NOT NULL,
    settings    TEXT NOT NULL,
    findings    TEXT NOT NULL,
    reading     TEXT NOT NULL,
    written_at  INTEGER NOT NULL DEFAULT (unixepoch()), note TEXT NOT NULL DEFAULT '', bytes INTEGER NOT NULL DEFAULT 0,
    UNIQUE (catalog_id, number)
) STRICT;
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
CREATE TABLE prerequisites (
    course_id INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
    needs_key TEXT NOT NULL,
    timing    TEXT NOT NULL CHECK (timing = 'before' OR timing = 'by then' OR timing = 'same term'),
    PRIMARY KEY (course_id, needs_key, timing)
) STRICT, WITHOUT ROWID;
CREATE TABLE course_runs (
    version_id   INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    first_course INTEGER NOT NULL,
    last_course  INTEGER NOT NULL,
    first_row    INTEGER NOT NULL,
    PRIMARY KEY (version_id, position)
) STRICT, WITHOUT ROWID;
CREATE TABLE programs (
    version_id   INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    name         TEXT NOT NULL,
    requirements TEXT NOT NULL,
    PRIMARY KEY (version_id, position)
) STRICT;
CREATE TABLE plans (
    id         TEXT PRIMARY KEY,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    version_id INTEGER NOT NULL REFERENCES versions,
    name       TEXT NOT NULL,
    revision   INTEGER NOT NULL DEFAULT 1,
    document   TEXT NOT NULL,
    written_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE TABLE plan_steps (
    id         INTEGER PRIMARY KEY,
    plan_id    TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
    stack      TEXT NOT NULL CHECK (stack IN ('undo', 'redo')),
    label      TEXT NOT NULL,
    version_id INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    document   TEXT NOT NULL
) STRICT;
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
CREATE TABLE api_tokens (
    id         TEXT PRIMARY KEY,
    token_hash BLOB NOT NULL UNIQUE,
    owner_id   INTEGER NOT NULL REFERENCES owners ON DELETE CASCADE,
    name       TEXT NOT NULL,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE TABLE tickets (
    owner_id   INTEGER PRIMARY KEY REFERENCES owners ON DELETE CASCADE,
    token_hash BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE TABLE shares (
    id         TEXT PRIMARY KEY,
    plan_id    TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
    label      TEXT NOT NULL,
    advise     INTEGER NOT NULL,
    grades     INTEGER NOT NULL,
    revoked    INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE TABLE working_copies (
    plan_id  TEXT PRIMARY KEY REFERENCES plans ON DELETE CASCADE,
    share_id TEXT REFERENCES shares ON DELETE SET NULL,
    revision INTEGER NOT NULL
) STRICT;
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
CREATE TABLE forecasts (
    id        TEXT PRIMARY KEY,
    cohort_id TEXT NOT NULL REFERENCES cohorts ON DELETE CASCADE,
    changes   TEXT NOT NULL,
    summary   TEXT NOT NULL DEFAULT '',
    report    TEXT
) STRICT;
CREATE TABLE takers (
    cohort_id TEXT NOT NULL REFERENCES cohorts ON DELETE CASCADE,
    code      TEXT NOT NULL,
    file_rows TEXT NOT NULL,
    PRIMARY KEY (cohort_id, code)
) STRICT;
INSERT INTO goose_db_version VALUES (1,0,1,'2027-01-02 16:30:07');
INSERT INTO goose_db_version VALUES (2,1,1,'2027-01-02 16:30:07');
INSERT INTO goose_db_version VALUES (3,10,1,'2027-01-02 16:30:07');
INSERT INTO goose_db_version VALUES (4,20,1,'2027-01-02 16:30:07');
INSERT INTO goose_db_version VALUES (5,30,1,'2027-01-02 16:30:07');
INSERT INTO goose_db_version VALUES (6,40,1,'2027-01-02 16:30:07');
INSERT INTO goose_db_version VALUES (7,50,1,'2027-01-02 16:30:07');
INSERT INTO owners VALUES (1,1798907407,1798907407);
INSERT INTO owners VALUES (2,1798907407,1798907407);
INSERT INTO sessions VALUES (X'EF053E8B9FAEAC7314277685A5C3389A21A87CFDBF5E71C854D42FEBC3531D7D',2,1798907407);
INSERT INTO catalogs VALUES ('pgfivkeblckrdlfbwjip7x3wp3',2,'Old College',0);
INSERT INTO versions VALUES (1,'pgfivkeblckrdlfbwjip7x3wp3',1,3,'{"seasons":["Spring","Fall"],"cap":18,"grades":{"ranked":["A+","A","A-","B+","B","B-","C+","C","C-","D+","D","D-"],"pass":["P","CR","S","TR"],"fail":["F","E","NP","NC","U","W","I"]}}','null','{"headers":["code","title","credits","prerequisites"]}',1798907408,'',439);
INSERT INTO versions VALUES (2,'pgfivkeblckrdlfbwjip7x3wp3',2,4,'{"seasons":["Spring","Fall"],"cap":18,"grades":{"ranked":["A+","A","A-","B+","B","B-","C+","C","C-","D+","D","D-"],"pass":["P","CR","S","TR"],"fail":["F","E","NP","NC","U","W","I"]}}','null','{"headers":["code","title","credits","prerequisites"]}',1798907408,'',357);
INSERT INTO courses VALUES (1,1,X'0F01067C72DB323B8CF1BFAC8D67E3E5','GEO 101','Rocks','',400,400,'','','','{"repeat":1,"length":1}');
INSERT INTO courses VALUES (2,1,X'9679C979CF07F6278E43C41475194790','GEO 201','Minerals','',350,350,'GEO 101','','','{"repeat":1,"length":1}');
INSERT INTO courses VALUES (3,1,X'A89A454E79CCA24185F82E29FD76EFD5','ART 101','Drawing','',300,300,'','','','{"repeat":1,"length":1}');
INSERT INTO courses VALUES (4,2,X'DDABCDCE9883F0DA3984EBF26B2CE46F','GEO 301','Volcanoes','',400,400,'GEO 201 (min C) or "consent"','','','{"repeat":1,"length":1}');
INSERT INTO prerequisites VALUES (2,'GEO101','before');
INSERT INTO prerequisites VALUES (4,'GEO201','before');
INSERT INTO course_runs VALUES (1,0,1,3,2);
INSERT INTO course_runs VALUES (2,0,1,4,2);
INSERT INTO programs VALUES (1,0,'Geology','[{"name":"Core","rule":"GEO 201"}]');
INSERT INTO programs VALUES (2,0,'Geology','[{"name":"Core","rule":"GEO 201"}]');
INSERT INTO plans VALUES ('p4lt3zzzuga327c64ytj5reunu',2,1,'Old plan',2,'{"request":{"programs":["Geology"],"completed":[{"code":"ART 101","grade":"B+"}],"start":"Fall 2040"},"entries":[{"code":"GEO 101","term":0,"chosen":true},{"code":"GEO 201","term":2,"chosen":true}]}',1798907408);
INSERT INTO plan_steps VALUES (1,'p4lt3zzzuga327c64ytj5reunu','undo','Move GEO 201 to Fall 2041',1,'{"request":{"programs":["Geology"],"completed":[{"code":"ART 101","grade":"B+"}],"start":"Fall 2040"},"entries":[{"code":"GEO 101","term":0,"chosen":true},{"code":"GEO 201","term":1,"chosen":true}],"proof":{"schedule":{"format":"termwise.schedule/1","status":"optimal","terms":[{"name":"Fall 2040","credits":4,"courses":[{"code":"GEO 101","title":"Rocks","credits":4}]},{"name":"Spring 2041","credits":3.5,"courses":[{"code":"GEO 201","title":"Minerals","credits":3.5}]}],"totals":{"assumptions":0,"terms":2,"credits":7.5,"peak":4},"bounds":{"assumptions":0,"terms":2,"credits":7.5,"peak":4},"requirements":[{"program":"Geology","requirement":"Core","courses":["GEO 201"],"by_hand":[]}],"assumes":[],"warnings":[],"solve_ms":0.44,"request":{"programs":["Geology"],"completed":[{"code":"ART 101","grade":"B+"}],"start":"Fall 2040"}},"sooner":"2 terms is the least: GEO 101 → GEO 201 must be taken one after another.","covers":"This covers the courses of Geology only. No credit total is set, so the degree as a whole may take longer.","critical":["GEO 201","GEO 101"],"reasons":{"GEO 101":"It lets you take GEO 201.","GEO 201":"It is required for Core (Geology)."}}}');
INSERT INTO accounts VALUES (2,'student','student','student',0,'$argon2id$v=19$m=19456,t=2,p=1$sXwPBEuIMNuIf4+/Q6fQzg$VNHsuhjuSKc1N10G2mw00pWnGiIf2OQIJH0cav46hVw','','');
INSERT INTO api_tokens VALUES ('vsr6k3gokjsd66q4bgcqsiyuhn',X'BF3B3D1E645DFC464FB20A636FCC6B0621C610F70B4BE2A5C6AFF3BA7986032C',2,'Test',1798907407);
CREATE INDEX sessions_by_owner ON sessions (owner_id);
CREATE INDEX catalogs_by_owner ON catalogs (owner_id);
CREATE INDEX public_catalogs ON catalogs (name) WHERE public;
CREATE INDEX courses_by_version ON courses (added_in);
CREATE VIEW version_courses AS
SELECT r.version_id, r.position AS run, iif(r.first_row = 0, 0, r.first_row + c.id - r.first_course) AS file_row, c.*
FROM course_runs r CROSS JOIN courses c ON c.id BETWEEN r.first_course AND r.last_course;
CREATE INDEX plans_by_owner ON plans (owner_id, written_at);
CREATE INDEX plans_by_version ON plans (version_id);
CREATE INDEX plan_steps_by_plan ON plan_steps (plan_id, stack);
CREATE INDEX plan_steps_by_version ON plan_steps (version_id);
CREATE INDEX owners_by_last_visit ON owners (seen_at);
CREATE UNIQUE INDEX accounts_by_username ON accounts (username) WHERE subject = '';
CREATE UNIQUE INDEX accounts_by_subject ON accounts (issuer, subject) WHERE subject != '';
CREATE INDEX api_tokens_by_owner ON api_tokens (owner_id);
CREATE INDEX shares_by_plan ON shares (plan_id);
CREATE INDEX working_copies_by_share ON working_copies (share_id);
CREATE INDEX comments_by_share ON comments (share_id);
CREATE INDEX comments_by_owner ON comments (owner_id);
CREATE INDEX cohorts_by_owner ON cohorts (owner_id);
CREATE INDEX cohorts_by_version ON cohorts (version_id);
CREATE INDEX forecasts_by_cohort ON forecasts (cohort_id);
CREATE INDEX unfinished_forecasts ON forecasts (cohort_id) WHERE report IS NULL;
CREATE TRIGGER plans_need_a_published_version BEFORE INSERT ON plans
WHEN (SELECT number FROM versions WHERE id = NEW.version_id) IS NULL
BEGIN
    SELECT RAISE(ABORT, 'the catalog was deleted');
END;
COMMIT;
