-- Finds the urgent letters that a truncated list must still include. An unverified letter is never urgent.
CREATE INDEX letters_urgent ON letters (n) WHERE header ->> 'urgent' AND provenance = 'verified';
