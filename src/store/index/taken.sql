CREATE INDEX copies_taken ON copies (n) WHERE open AND progress ->> 'taken' NOT NULL;

-- An earlier version skipped `taken` events and the header keys of shared asks, so the index is rebuilt.
DELETE FROM cursor;
