-- Every process parses this schema when it opens the file, the hook included: keep it small.

CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE seats (name TEXT PRIMARY KEY, session TEXT, seat TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE waiting (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    mailbox TEXT NOT NULL,
    letter TEXT NOT NULL,
    version TEXT NOT NULL,
    id TEXT NOT NULL,
    provenance TEXT NOT NULL,
    rank INTEGER NOT NULL,
    sent INTEGER NOT NULL,
    offers INTEGER NOT NULL DEFAULT 0,
    lease TEXT,
    recalled INTEGER NOT NULL DEFAULT 0,
    envelope TEXT NOT NULL,
    UNIQUE (mailbox, letter, version)
);
CREATE INDEX waiting_queue ON waiting (mailbox, lease, rank, sent, offers);
CREATE INDEX waiting_stuck ON waiting (mailbox, id, lease) WHERE offers >= 3;

-- `sealed` is a sealed letter's envelope: once it leaves the remote, there is no other copy.
CREATE TABLE receipts (mailbox TEXT, letter TEXT, version TEXT, sealed TEXT, PRIMARY KEY (mailbox, letter, version)) WITHOUT ROWID;

CREATE TABLE journal (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    id TEXT,
    sender TEXT,
    at INTEGER,
    fingerprint TEXT,
    refusal TEXT,
    paths TEXT,
    bytes BLOB NOT NULL
);
CREATE INDEX journal_outbox ON journal (kind) WHERE status NOT IN ('pushed', 'dropped');
CREATE INDEX journal_recent ON journal (sender, at, fingerprint) WHERE sender NOT NULL;

CREATE TABLE unsent (id TEXT PRIMARY KEY, held INTEGER NOT NULL, unsent TEXT NOT NULL);
