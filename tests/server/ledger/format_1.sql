-- A ledger as release 0.1 wrote it. Every later release must read it, so this file never changes.
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1668577381;
PRAGMA user_version = 1;
CREATE TABLE totals (
    period INTEGER NOT NULL, root TEXT NOT NULL, tool TEXT NOT NULL, first_at INTEGER NOT NULL,
    calls INTEGER NOT NULL, failures INTEGER NOT NULL, repeats INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL, naive_tokens INTEGER NOT NULL,
    PRIMARY KEY (period, root, tool)
) STRICT, WITHOUT ROWID;
CREATE TABLE recent (
    root TEXT NOT NULL, number INTEGER NOT NULL, tool TEXT NOT NULL, at INTEGER NOT NULL,
    calls INTEGER NOT NULL, failures INTEGER NOT NULL, repeats INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL, naive_tokens INTEGER NOT NULL,
    PRIMARY KEY (root, number)
) STRICT, WITHOUT ROWID;
CREATE TABLE seen_in_shell (digest BLOB PRIMARY KEY, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- 2025-03-01 and 2025-03-03, from 12:00 UTC. The first three calls to project_read have been trimmed.
INSERT INTO totals VALUES
    (1740830400000, '/old/shop', 'mcp_schemas', 1740830400000, 0, 0, 0, 1000, 0),
    (1740830400000, '/old/shop', 'project_read', 1740830401000, 5, 1, 1, 600, 30000),
    (1741003200000, '/old/blog', 'project_map', 1741003260000, 1, 0, 0, 900, 0);
INSERT INTO recent VALUES
    ('/old/shop', 5, 'project_read', 1740830700000, 1, 0, 1, 150, 0),
    ('/old/shop', 6, 'project_read', 1740831000000, 1, 0, 0, 200, 8000),
    ('/old/blog', 1, 'project_map', 1741003260000, 1, 0, 0, 900, 0);
INSERT INTO seen_in_shell VALUES (x'000102030405060708090a0b', 1741003260000);
