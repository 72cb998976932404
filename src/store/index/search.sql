-- Terms come folded from `text::tokenise`. Those with a colon are boundaries and filter tags.
DROP TABLE words;
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', columnsize = 0, prefix = 3, tokenize = "ascii tokenchars ':-'");

-- Maps the start, the inside, the stem or the other spelling of a word to its term in `words`.
CREATE TABLE IF NOT EXISTS vocabulary (kind INTEGER, key TEXT, term TEXT, PRIMARY KEY (kind, key, term)) WITHOUT ROWID;

-- The lengths of the lists that only grow, so that a truncated list is never counted.
CREATE TABLE IF NOT EXISTS totals (mailbox TEXT PRIMARY KEY, sent INTEGER NOT NULL, received INTEGER NOT NULL) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS copies_unread ON copies (n) WHERE pending;
CREATE INDEX IF NOT EXISTS copies_dated ON copies (n, due) WHERE open AND due NOT NULL;
CREATE INDEX IF NOT EXISTS letters_asks ON letters (n, header ->> 'origin') WHERE header ->> 'kind' IN ('question', 'delegate');

-- Every letter is indexed again, including those of a fleet that has no tip yet.
DELETE FROM cursor;
DELETE FROM letters;
DELETE FROM bodies;
DELETE FROM copies;
DELETE FROM tallies;
DELETE FROM totals;
