CREATE TABLE cursor (cursor TEXT NOT NULL);

-- `n` rises with the time sent, so that every index, and the full-text one too, reads newest first for free.
CREATE TABLE letters (
    n INTEGER PRIMARY KEY,
    short TEXT NOT NULL,
    id TEXT NOT NULL,
    claimed TEXT NOT NULL,
    version TEXT NOT NULL,
    provenance TEXT NOT NULL,
    sender TEXT NOT NULL,
    thread TEXT NOT NULL,
    reply_to TEXT,
    board INTEGER NOT NULL,
    header TEXT NOT NULL
);
CREATE INDEX letters_short ON letters (short);
CREATE INDEX letters_sender ON letters (sender);
CREATE INDEX letters_thread ON letters (thread);
CREATE INDEX letters_reply ON letters (reply_to) WHERE reply_to NOT NULL;
CREATE INDEX letters_board ON letters (n) WHERE board;

CREATE TABLE bodies (n INTEGER PRIMARY KEY, body TEXT);
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2');

-- One row for each recipient. `files` counts its paths on the tip; the flags repeat `progress`, for the indexes.
CREATE TABLE copies (
    n INTEGER,
    mailbox TEXT,
    files INTEGER NOT NULL,
    pending INTEGER NOT NULL,
    open INTEGER NOT NULL,
    due TEXT,
    triage TEXT,
    progress TEXT NOT NULL,
    PRIMARY KEY (n, mailbox)
) WITHOUT ROWID;
CREATE INDEX copies_mailbox ON copies (mailbox, n);
CREATE INDEX copies_pending ON copies (mailbox, n) WHERE pending;
CREATE INDEX copies_open ON copies (mailbox, n) WHERE open;
CREATE INDEX copies_asks ON copies (n) WHERE open;
CREATE INDEX copies_due ON copies (due) WHERE open AND due NOT NULL;
CREATE INDEX copies_triage ON copies (triage, n) WHERE triage NOT NULL;
CREATE INDEX copies_unpushed ON copies (n) WHERE pending AND files = 0;

CREATE TABLE tallies (mailbox TEXT PRIMARY KEY, waiting INTEGER NOT NULL, open INTEGER NOT NULL, collected INTEGER) WITHOUT ROWID;

-- Events whose letter is not here yet.
CREATE TABLE early_events (letter TEXT, event TEXT, PRIMARY KEY (letter, event)) WITHOUT ROWID;

-- Facts about single files: a problem, a sealed letter's path, an agent's latest handoff, a purged id.
CREATE TABLE notes (kind TEXT, key TEXT, note TEXT NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;
