-- Follows format_1.sql: that ledger, migrated and used for two more days. This file never changes either.
PRAGMA user_version = 2;
ALTER TABLE totals ADD COLUMN grep_calls INTEGER NOT NULL DEFAULT 0;
ALTER TABLE totals ADD COLUMN grep_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE totals ADD COLUMN grep_output_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recent ADD COLUMN grep_calls INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recent ADD COLUMN grep_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recent ADD COLUMN grep_output_tokens INTEGER NOT NULL DEFAULT 0;

-- 2025-03-04 and 2025-03-05, from 12:00 UTC.
INSERT INTO totals VALUES
    (1741089600000, '/old/shop', 'project_references', 1741089600000, 4, 1, 0, 320, 9000, 3, 1000, 300),
    (1741176000000, '/old/shop', 'project_slice_read', 1741176000000, 1, 0, 0, 600, 4000, 1, 500, 600);
INSERT INTO recent VALUES ('/old/shop', 11, 'project_slice_read', 1741176000000, 1, 0, 0, 600, 4000, 1, 500, 600);
